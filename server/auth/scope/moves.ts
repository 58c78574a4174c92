import type { MoveCheck, MoveFilter, MoveReadiness, MoveReport, ReadinessRequest } from "@/lib/api/moves";
import type { ScopeFilter } from "./scope-filter";
import type { Scope } from "./scope";
import { OUTSIDE_ADVICE, WITHHELD } from "./wording";

/** These name only the namespace's own objects. Any other check may name a provider, or something cluster-scoped. */
const NAMESPACE_CHECKS = ["readable", "clusters-provisioned", "machines-joined", "not-paused"];

/** The filter applies only now, or it would tell where a hidden side is. `emptied` resets what else compares the sides. */
export function scopeMoves<Move extends MoveReport>(
  scope: Scope,
  moves: readonly Move[],
  filter: MoveFilter,
  emptied: Partial<Move> = {},
): Move[] {
  return moves.flatMap((move) => {
    const sides = move.sides.filter(({ managementCluster }) => scope.sees(managementCluster, move.namespace));
    const [first] = sides;
    const isWanted = sides.some(
      ({ managementCluster }) => (filter.managementCluster ?? managementCluster) === managementCluster,
    );
    if (!first || !isWanted) return [];
    if (sides.length === move.sides.length) return [move];
    const own = { managementCluster: first.managementCluster, sides: [{ ...first, verdict: "undecided" as const }] };
    return [{ ...move, ...own, ...emptied, step: undefined, objects: [], advice: OUTSIDE_ADVICE }];
  });
}

/** A comparison with a target is one of providers and CRDs, so it takes all of both. */
export const mayCheckMove = (scope: Scope, { managementCluster, namespace, target }: ReadinessRequest): boolean =>
  target === undefined
    ? scope.sees(managementCluster, namespace)
    : scope.seesAllOf(managementCluster) && scope.seesAllOf(target);

/** What is left behind out of scope stays listed, without its name, because it is why the namespace is not ready. */
export function scopeReadiness<Readiness extends Omit<MoveReadiness, "moves">>(
  filter: ScopeFilter,
  readiness: Readiness,
): Readiness {
  const { managementCluster } = readiness;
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
  return { ...readiness, checks, leftBehind };
}
