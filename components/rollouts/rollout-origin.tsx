import { ChangeList } from "@/components/finding/change-list";
import type { Rollout } from "@/lib/api/rollouts";
import { count, listNames } from "@/lib/api/words";

/** Cluster API's reason for a rollout, and the changes that came before it. */
export function RolloutOrigin({ rollout: { reasons, changes = [], startedAt } }: { rollout: Rollout }) {
  // The oldest first, because the controllers' changes follow from a person's.
  const managers = [...new Set(changes.toReversed().flatMap(({ manager }) => manager ?? []))];
  return (
    <>
      {reasons.length > 0 && <p className="text-xs text-muted">Cluster API&apos;s reason: {reasons.join("; ")}</p>}
      {changes.length > 0 && startedAt && (
        <details className="text-xs">
          <summary className="py-0.5 text-muted hover:text-ink">
            Came after {count(changes.length, "change")}
            {managers.length > 0 && ` by ${listNames(managers, 2)}`}
          </summary>
          <ChangeList changes={changes} startedAt={startedAt} />
        </details>
      )}
    </>
  );
}
