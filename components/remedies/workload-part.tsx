import { Elapsed } from "@/components/fleet/elapsed";
import { Part } from "@/components/ui/headings";
import { shortObject } from "@/components/ui/text";
import type { WorkloadEvidence } from "@/lib/api/workloads";

interface Props {
  title: string;
  /** What to say if the cluster was read, and showed nothing. */
  none: string;
  workload: WorkloadEvidence;
  managementCluster: string;
}

/** What a look into a workload cluster has shown, and how old that is. */
export function WorkloadPart({ title, none, workload, managementCluster }: Props) {
  const { readAt, notChecked, evidence, omitted } = workload;
  return (
    <Part title={title}>
      {notChecked ? <p>Not checked: {notChecked}.</p> : evidence.length === 0 && <p>{none}</p>}
      <dl className="space-y-1.5 wrap-anywhere empty:hidden">
        {evidence.map(({ object, detail }) => (
          <div key={`${object} ${detail}`}>
            <dt className="font-mono text-xs">
              {object.includes("//") ? shortObject(object) : object.replace("/", " ")}
            </dt>
            <dd className="border-l-2 border-line pt-0.5 pl-2.5">{detail}</dd>
          </div>
        ))}
      </dl>
      {readAt && (
        <p className="text-xs text-muted">
          {omitted && `And ${omitted} more. `}
          {notChecked ? "Tried" : "Read"} <Elapsed since={readAt} managementCluster={managementCluster} /> ago
        </p>
      )}
    </Part>
  );
}
