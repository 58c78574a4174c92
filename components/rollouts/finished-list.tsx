import { ClusterCell } from "@/components/fleet/place";
import { incidentPath } from "@/components/paths";
import { TextLink } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import { Moment } from "@/components/ui/text";
import { formatDuration } from "@/lib/api/duration";
import type { FinishedUpgrade } from "@/lib/api/rollouts";
import { count } from "@/lib/api/words";

const OUTCOMES: Record<FinishedUpgrade["outcome"], { tone: StatusTone; word: string }> = {
  done: { tone: "fine", word: "Done" },
  superseded: { tone: "info", word: "Superseded" },
  deleted: { tone: "info", word: "Deleted" },
};

function FinishedLine({ upgrade }: { upgrade: FinishedUpgrade }) {
  const { outcome, from, to, startedBy, endedAt, incidents, done, desired, seconds, slowestStep } = upgrade;
  return (
    <li className="grid grid-cols-[7.5rem_minmax(0,1fr)] items-start gap-x-4 gap-y-1.5 px-4 py-2.5 lg:grid-cols-[7.5rem_11rem_minmax(0,1fr)_20rem]">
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
      <div className="wrap-anywhere max-lg:col-span-2">
        <p>
          {seconds === undefined ? "Its start is unknown" : `Took ${formatDuration(seconds * 1000)}`}
          {desired > 0 && ` · ${done} of ${count(desired, "Machine")}`}
        </p>
        {slowestStep && (
          <p className="text-xs text-muted">
            Slowest: {slowestStep.name}, {formatDuration(slowestStep.seconds * 1000)}
          </p>
        )}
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
