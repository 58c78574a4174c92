import { SeverityStatus } from "@/components/findings/finding-marks";
import { Elapsed } from "@/components/fleet/elapsed";
import { useFleet } from "@/components/fleet/fleet-context";
import { Place } from "@/components/fleet/place";
import { incidentPath } from "@/components/paths";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import { Moment, Name, splitObject } from "@/components/ui/text";
import { formatDuration } from "@/lib/api/duration";
import { describeOwner, ENDING_WORDS } from "@/lib/api/incident-words";
import type { Incident } from "@/lib/api/incidents";
import { count } from "@/lib/api/words";

export function IncidentLine({ incident }: { incident: Incident }) {
  const { id, finding, clusters, clusterCount, openedAt, closedAt, ending } = incident;
  const only = clusterCount === 1 ? clusters[0] : undefined;
  const labels = labelPairs(useFleet().labels, only?.labels);
  return (
    <li className="relative grid grid-cols-[7.5rem_minmax(0,1fr)] items-center gap-x-4 gap-y-1 px-4 py-2.5 hover:bg-page md:grid-cols-[7.5rem_11rem_minmax(0,1fr)_auto]">
      <IncidentStatus incident={incident} />
      <div className="flex flex-col items-start font-semibold">
        <Name>
          {only?.name ?? (clusterCount > 0 ? count(clusterCount, "cluster") : splitObject(finding.object).name)}
        </Name>
        <Place managementCluster={finding.managementCluster} className="text-xs font-normal text-muted">
          {only?.namespace}
        </Place>
      </div>
      <div className="wrap-anywhere max-md:col-span-2">
        {/* The link stretches over the whole line. */}
        <Link href={incidentPath(id)} className="after:absolute after:inset-0">
          {incident.summary}
        </Link>
        <p className="text-xs text-muted">
          {[finding.rule, ...labels, describeOwner(incident)].filter(Boolean).join(" · ")}
        </p>
      </div>
      <div className="flex gap-x-3 text-xs text-muted max-md:col-span-2 md:flex-col md:items-end">
        <span className="text-ink">
          {closedAt ? (
            `was open ${ending === "unwatched" ? "at most " : ""}${formatDuration(Date.parse(closedAt) - Date.parse(openedAt))}`
          ) : (
            <>
              open for <Elapsed since={openedAt} managementCluster={finding.managementCluster} />
            </>
          )}
        </span>
        <Moment at={openedAt} />
      </div>
    </li>
  );
}

/** A closed incident needs nobody, so it gets no colour. Only a recovery that Refloat saw gets a tick. */
export function IncidentStatus({ incident: { ending, severity } }: { incident: Incident }) {
  if (!ending) return <SeverityStatus severity={severity} />;
  return (
    <span className="inline-flex items-center gap-1.5 text-muted">
      <Icon name={ending === "cleared" ? "check" : "question"} />
      {ENDING_WORDS[ending]}
    </span>
  );
}

/** "team=web", for each of these keys that the labels have. */
export const labelPairs = (keys: readonly string[], labels: Record<string, string> = {}): string[] =>
  keys.filter((key) => Object.hasOwn(labels, key)).map((key) => `${key}=${labels[key]}`);
