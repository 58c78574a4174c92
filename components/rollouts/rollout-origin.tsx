import { ChangeList } from "@/components/finding/change-list";
import { describeChange, describeLead } from "@/lib/api/change-words";
import type { Rollout } from "@/lib/api/rollouts";

/** Cluster API's reason for a rollout, and the changes that came before it. */
export function RolloutOrigin({ rollout: { reasons, changes = [], startedAt } }: { rollout: Rollout }) {
  // A person's change usually comes first, and the controllers' follow from it.
  const first = changes.at(-1);
  return (
    <>
      {reasons.length > 0 && <p className="text-xs text-muted">Cluster API&apos;s reason: {reasons.join("; ")}</p>}
      {first && startedAt && (
        <details className="text-xs">
          <summary className="py-0.5 text-muted hover:text-ink">
            Came after: {describeChange(first)}, {describeLead(first, startedAt)}
            {changes.length > 1 && `, and ${changes.length - 1} more`}
          </summary>
          <ChangeList changes={changes} startedAt={startedAt} />
        </details>
      )}
    </>
  );
}
