import { useQuery } from "@tanstack/react-query";
import { get } from "@/components/live/api";
import { WorkloadPart } from "@/components/remedies/workload-part";
import { TextLink } from "@/components/ui/link";
import { shortObject } from "@/components/ui/text";
import type { LinkProps } from "@/components/ui/use-url-state";
import type { Change } from "@/lib/api/changes";
import { onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { describeChange, describeLead, describeValues } from "@/lib/api/finding-words";
import type { Evidence } from "@/lib/api/findings";

/** Where an object can be opened on this page, if it can. */
export type LinkToObject = (object: string) => LinkProps | undefined;

/** Lists each cited object once, with all that is said about it. */
export function Citations({ citations, linkToObject }: { citations: Evidence[]; linkToObject?: LinkToObject }) {
  const objects = [...new Set(citations.map(({ object }) => object))];
  return (
    <dl className="space-y-2">
      {objects.map((object) => {
        const link = linkToObject?.(object);
        const name = shortObject(object);
        return (
          <div key={object}>
            <dt title={object} className="font-mono text-xs">
              {link ? <TextLink {...link}>{name}</TextLink> : name}
            </dt>
            {citations
              .filter((citation) => citation.object === object)
              .map(({ detail }, index) => (
                <dd key={index} className="border-l-2 border-line pt-0.5 pl-2.5 whitespace-pre-line">
                  {detail}
                </dd>
              ))}
          </div>
        );
      })}
    </dl>
  );
}

/** The changes that came shortly before something that began at `startedAt`. */
export function ChangeList({ changes, startedAt }: { changes: Change[]; startedAt: string }) {
  return (
    <>
      <ul className="space-y-2">
        {changes.map((change) => (
          <li key={change.id}>
            <p>
              {describeChange(change)},{" "}
              <time dateTime={change.at} title={change.at}>
                {describeLead(change, startedAt)}
              </time>
            </p>
            {change.fields.map((field) => (
              <p key={field.field} className="border-l-2 border-line pl-2.5 font-mono text-xs text-muted">
                {change.fields.length > 1 && `${field.field}: `}
                {describeValues(field)}
              </p>
            ))}
          </li>
        ))}
      </ul>
      <p className="text-xs text-muted">Coming before does not prove that a change is the cause.</p>
    </>
  );
}

const REFRESH_MS = 30_000;

/** What a workload cluster adds to a finding, or nothing where those are not read. They are read only while this is on a screen. */
export function FindingWorkload({ finding, cluster }: { finding: string; cluster: ClusterId }) {
  const request = { ...onlyClusterId(cluster), finding };
  const { data } = useQuery({
    queryKey: ["workload", request],
    queryFn: ({ signal }) => get("/api/v1/findings/workload", request, signal),
    refetchInterval: ({ state }) => (state.data && !state.data.workload ? false : REFRESH_MS),
  });
  if (!data?.workload) return null;
  return (
    <WorkloadPart
      title={`Inside ${cluster.name}`}
      none="Nothing there adds to this."
      workload={data.workload}
      managementCluster={cluster.managementCluster}
    />
  );
}
