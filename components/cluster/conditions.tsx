import { Elapsed } from "@/components/fleet/elapsed";
import { Empty } from "@/components/ui/placeholder";
import { Status } from "@/components/ui/status";
import type { ConditionView, ObjectView, Tone } from "@/lib/api/views";

function toneOf({ normal, status }: ConditionView, stale: boolean): Tone {
  if (status === "Unknown") return "unknown";
  if (!normal) return "warning";
  return stale ? "unknown" : "fine";
}

export function Conditions({ object, managementCluster }: { object: ObjectView; managementCluster: string }) {
  const { conditions, stale } = object;
  if (conditions.length === 0) return <Empty>It reports no conditions.</Empty>;
  const notableFirst = conditions.toSorted((a, b) => Number(a.normal) - Number(b.normal));
  const hasBothFamilies = new Set(conditions.map(({ family }) => family)).size > 1;
  return (
    <ul aria-label="Conditions" className="panel divide-y divide-line">
      {notableFirst.map((condition, index) => (
        <li
          key={index}
          className="grid grid-cols-[minmax(0,1fr)_6rem_4.5rem] items-center gap-x-3 px-3 py-1.5 wrap-anywhere"
        >
          <span>
            {condition.type} {hasBothFamilies && <span className="text-xs text-muted">{condition.family}</span>}
          </span>
          <Status tone={toneOf(condition, stale)}>{condition.status}</Status>
          <span className="text-right text-xs text-muted">
            <Elapsed since={condition.since} managementCluster={managementCluster} />
          </span>
          {(condition.message || (!condition.normal && condition.reason)) && (
            <p className="col-span-3 text-xs whitespace-pre-line text-muted">
              {[condition.reason, condition.message].filter(Boolean).join(": ")}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
