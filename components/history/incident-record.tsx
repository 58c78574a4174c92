import { ChangeList, Citations } from "@/components/findings/evidence";
import { SEVERITY_EDGES } from "@/components/findings/finding-marks";
import { useFleet } from "@/components/fleet/fleet-context";
import { ClusterLink } from "@/components/fleet/place";
import { activityPath, clusterPath, incidentPath } from "@/components/paths";
import { OutcomeStatus, Progress, ResultStatus } from "@/components/remedies/action-status";
import { Part } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Moment } from "@/components/ui/text";
import { chronologyOf, describeMissingChanges } from "@/lib/api/incident-words";
import type { IncidentRecord } from "@/lib/api/incidents";
import { labelPairs } from "./incident-line";

export function Chronology({ record }: { record: IncidentRecord }) {
  return (
    <ol className="panel overflow-hidden wrap-anywhere">
      {chronologyOf(record).map(({ at, summary, severity, text, action }, index) => (
        <li
          key={index}
          className={`grid gap-x-4 border-l-3 border-t-line px-3.5 py-2 not-first:border-t sm:grid-cols-[11rem_minmax(0,1fr)] ${severity ? SEVERITY_EDGES[severity] : "border-l-transparent"}`}
        >
          <span className="text-xs text-muted tabular-nums">
            <Moment at={at} />
          </span>
          <div className="flex flex-col gap-1">
            <p>{action ? <TextLink href={activityPath({ action: action.id })}>{summary}</TextLink> : summary}</p>
            {text && <p className="border-l-2 border-line pl-2.5 whitespace-pre-wrap">{text}</p>}
            {action && (
              <>
                <p className="flex flex-wrap gap-x-3 text-xs">
                  <ResultStatus result={action.result} />
                  <OutcomeStatus action={action} />
                </p>
                <Progress action={action} />
              </>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}

/** What was stored when the incident opened. */
export function IncidentFacts({ record }: { record: IncidentRecord }) {
  const { finding, changes, clusters, clusterCount, recurrences } = record;
  const missing = describeMissingChanges(record);
  const keys = useFleet().labels;
  return (
    <div className="panel flex flex-col gap-4 p-4 wrap-anywhere">
      <Part title="Evidence">
        {finding.evidence.length > 0 ? <Citations citations={finding.evidence} /> : "None is on record."}
      </Part>
      <Part title="Came after">
        {changes.length > 0 && <ChangeList changes={changes} startedAt={finding.since} />}
        {missing && <p className="text-muted">{missing}</p>}
      </Part>
      {clusterCount > 0 && (
        <Part title="Clusters">
          <ul className="flex flex-col gap-1">
            {clusters.map(({ labels, ...cluster }) => (
              <li key={clusterPath(cluster)}>
                <ClusterLink id={cluster} />{" "}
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
                <TextLink href={incidentPath(id)}>
                  <Moment at={openedAt} />
                </TextLink>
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
