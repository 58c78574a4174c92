import { use } from "react";
import { Place } from "@/components/fleet/place";
import { Section } from "@/components/ui/headings";
import { Moment, shortObject } from "@/components/ui/text";
import type { SilenceMark } from "@/lib/api/silences";
import type { SilenceRow } from "@/lib/api/views";
import { LiftButton } from "./silence-buttons";
import { IsDatabaseInMemory } from "./silence-dialog";

export function SilenceNote({ silence: { actor, reason, expiresAt, maintenance } }: { silence: SilenceMark }) {
  const endsWithProcess = use(IsDatabaseInMemory);
  return (
    <p className="text-xs wrap-anywhere text-muted">
      <strong className="font-semibold text-ink">{maintenance ? "In maintenance" : "Silenced"}</strong>
      {maintenance && ", planned"} by {actor} until <Moment at={expiresAt} />
      {endsWithProcess && ", or until Refloat stops"}: {reason}
    </p>
  );
}

export function SilencesWithoutFinding({ silences }: { silences: SilenceRow[] }) {
  if (silences.length === 0) return null;
  return (
    <Section title="Still silenced, with no open finding. Nobody is paged if it returns">
      <ul className="panel divide-y divide-line">
        {silences.map((silence) => (
          <li key={silence.id} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
            <div className="min-w-0 grow basis-64">
              <p className="wrap-anywhere">Was: {silence.summary}</p>
              <Place managementCluster={silence.managementCluster} className="text-xs text-muted">
                {[silence.namespace, shortObject(silence.object)].filter(Boolean).join(" · ")}
              </Place>
              <SilenceNote silence={silence} />
            </div>
            {silence.mayLift && <LiftButton silenceIds={[silence.id]} />}
          </li>
        ))}
      </ul>
    </Section>
  );
}
