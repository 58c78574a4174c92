import { clusterPath } from "@/components/cluster/cluster-url";
import { ChangeList } from "@/components/finding/change-list";
import { Citations } from "@/components/finding/citations";
import { useFleet } from "@/components/fleet/fleet-context";
import { labelPairs } from "@/components/fleet/label-pairs";
import { Part } from "@/components/remedy/part";
import { Link } from "@/components/ui/link";
import { Moment } from "@/components/ui/moment";
import type { IncidentRecord } from "@/lib/api/incidents";
import { incidentPath } from "./incident-api";

/** What was stored when the incident opened. */
export function IncidentFacts({ record }: { record: IncidentRecord }) {
  const { finding, changes, clusters, clusterCount, recurrences } = record;
  const keys = useFleet().labels;
  return (
    <div className="panel flex flex-col gap-4 p-4 wrap-anywhere">
      <Part title="Evidence">
        {finding.evidence.length > 0 ? <Citations citations={finding.evidence} /> : "None is on record."}
      </Part>
      <Part title="Came after">
        {changes.length > 0 ? (
          <ChangeList changes={changes} startedAt={finding.since} />
        ) : (
          <p className="text-muted">No change is on record shortly before it.</p>
        )}
      </Part>
      {clusterCount > 0 && (
        <Part title="Clusters">
          <ul className="flex flex-col gap-1">
            {clusters.map(({ labels, ...cluster }) => (
              <li key={clusterPath(cluster)}>
                <Link href={clusterPath(cluster)} className="text-link">
                  {cluster.namespace}/{cluster.name}
                </Link>{" "}
                <span className="text-xs text-muted">
                  {[cluster.managementCluster, ...labelPairs(keys, labels)].join(" · ")}
                </span>
              </li>
            ))}
            {clusterCount > clusters.length && <li>and {clusterCount - clusters.length} more</li>}
          </ul>
        </Part>
      )}
      {recurrences.length > 0 && (
        <Part title="The same finding at other times">
          <ul className="flex flex-col gap-1.5">
            {recurrences.map(({ id, openedAt }) => (
              <li key={id}>
                <Link href={incidentPath(id)} className="text-link">
                  <Moment at={openedAt} />
                </Link>
              </li>
            ))}
          </ul>
        </Part>
      )}
      <p className="text-xs text-muted">
        Rule <code>{finding.rule}</code> · cause at <code>{finding.object}</code>
      </p>
    </div>
  );
}
