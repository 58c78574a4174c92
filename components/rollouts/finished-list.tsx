import { ClusterCell } from "@/components/fleet/place";
import { incidentPath } from "@/components/paths";
import { TextLink } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import { Moment } from "@/components/ui/text";
import type { FinishedUpgrade } from "@/lib/api/rollouts";
import { MachinesOverTime } from "./machines-over-time";
import { Took, UPGRADE_ROW } from "./upgrade-line";

const OUTCOMES: Record<FinishedUpgrade["outcome"], { tone: StatusTone; word: string }> = {
  done: { tone: "fine", word: "Done" },
  superseded: { tone: "info", word: "Superseded" },
  deleted: { tone: "info", word: "Deleted" },
};

function FinishedLine({ upgrade }: { upgrade: FinishedUpgrade }) {
  const { outcome, from, to, startedBy, endedAt, incidents } = upgrade;
  return (
    <li className={UPGRADE_ROW}>
      <Status tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].word}</Status>
      <ClusterCell id={upgrade} />
      <div className="wrap-anywhere max-lg:col-span-2">
        <p className="font-medium">
          {from.join(", ")} → {to}
        </p>
        <p className="text-xs text-muted">
          Ended <Moment at={endedAt} />
          {startedBy && `, started by ${startedBy}`}
        </p>
        {incidents.map(({ id, summary }) => (
          <TextLink key={id} href={incidentPath(id)} className="block w-fit py-0.5 text-xs">
            Incident: {summary}
          </TextLink>
        ))}
      </div>
      <MachinesOverTime upgrade={upgrade} />
      <div className="wrap-anywhere max-lg:col-span-2">
        <Took upgrade={upgrade} />
      </div>
    </li>
  );
}

export function FinishedList({ upgrades }: { upgrades: readonly FinishedUpgrade[] }) {
  return (
    <ul aria-label="Finished upgrades" className="panel divide-y divide-line overflow-hidden">
      {upgrades.map((upgrade) => (
        <FinishedLine key={upgrade.id} upgrade={upgrade} />
      ))}
    </ul>
  );
}
