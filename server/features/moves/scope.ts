import type { MoveCheck, MoveReadiness, MoveReport } from "@/lib/api/moves";
import type { Scope } from "@/server/auth/scope/scope";
import { OUTSIDE_ADVICE, WITHHELD, type ScopeFilter } from "@/server/auth/scope/scope-filter";

/** These checks name only the namespace's own objects. Any other check may name a provider, or something cluster-scoped. */
const NAMESPACE_CHECKS = [
  "readable",
  "clusters-whole",
  "clusters-provisioned",
  "machines-joined",
  "not-paused",
  "cloud-resources",
];

/** A move with a side out of scope loses that side, and all that compares the two. */
export function scopeMove(scope: Scope, move: MoveReport): MoveReport[] {
  const sides = move.sides.filter(({ managementCluster }) => scope.sees(managementCluster, move.namespace));
  if (sides.length === move.sides.length) return [move];
  return sides.map((side) => ({
    ...move,
    managementCluster: side.managementCluster,
    sides: [{ ...side, verdict: "undecided" }],
    step: undefined,
    objects: [],
    advice: OUTSIDE_ADVICE,
  }));
}

/** What is left behind out of scope stays listed, without its name, because it is why the namespace is not ready. */
export function scopeReadiness<Readiness extends MoveReadiness>(
  filter: ScopeFilter,
  readiness: Readiness,
): Readiness | null {
  const { managementCluster, namespace, target } = readiness;
  // Checking a target compares providers and CRDs, so the caller must see the whole of both management clusters.
  const mayCheck =
    target === undefined
      ? filter.scope.sees(managementCluster, namespace)
      : [managementCluster, target].every((name) => filter.scope.seesAllOf(name));
  if (!mayCheck) return null;
  const sees = (object?: string) => object === undefined || filter.scope.seesObject(managementCluster, object);
  const leftBehind = readiness.leftBehind.map((entry) => {
    if ([entry.object, entry.cause, entry.neededBy].every(sees)) return entry;
    const [object = "", cause = ""] = [entry.object, entry.cause].map((named) =>
      filter.object(managementCluster, named),
    );
    return { object, cause, reason: WITHHELD.toLowerCase() };
  });
  const isShown = ({ id, result }: MoveCheck) =>
    result === "passed" || NAMESPACE_CHECKS.includes(id) || filter.scope.seesAllOf(managementCluster);
  const checks = readiness.checks.map((check) =>
    isShown(check) ? check : { ...check, detail: `The check ${check.id} did not pass. ${WITHHELD}` },
  );
  return { ...readiness, checks, leftBehind, moves: readiness.moves.filter(sees) };
}
