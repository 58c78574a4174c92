import { Place } from "@/components/fleet/place";
import { shortObject } from "@/components/ui/object-name";
import { Section } from "@/components/ui/section";
import type { SilenceRow } from "@/lib/api/views";
import { LiftButton } from "./lift-button";
import { SilenceNote } from "./silence-note";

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
