import { isUnchecked } from "@/lib/api/checks";
import type { MoveReadiness } from "@/lib/api/moves";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { displayName, refTo } from "@/lib/kube/identity";
import { describeReason, labelHelps, planMove } from "./left-behind";
import { sourceChecks } from "./source-checks";
import { targetChecks } from "./target-checks";

/** The checks that may be impossible to make. */
export const ACCEPTABLE_CHECKS = [
  ...["readable", "source-providers-running", "clusters-whole"],
  ...["contract", "providers", "providers-running", "crds", "nothing-overwritten"],
];

export function moveReadiness(
  source: CacheReader,
  namespace: string,
  target?: CacheReader,
  accepted: readonly string[] = [],
): MoveReadiness {
  const plan = planMove(source, namespace);
  const checks = [...sourceChecks(plan), ...(target ? targetChecks(plan, target) : [])].map((check) =>
    check.result === "not-checked" && accepted.includes(check.id) ? { ...check, accepted: true } : check,
  );
  const leftBehind = plan.stranded.map((stranded) => ({
    object: displayName(refTo(stranded.object)),
    neededBy: stranded.neededBy && displayName(stranded.neededBy.ref),
    reason: describeReason(stranded),
    cause: displayName(refTo(stranded.cause)),
    remedy: labelHelps(stranded) ? "label-for-move" : undefined,
  }));
  return {
    managementCluster: source.managementCluster,
    namespace,
    target: target?.managementCluster,
    ready: leftBehind.length === 0 && checks.every((check) => check.result !== "failed" && !isUnchecked(check)),
    checks,
    moves: plan.moved.map((object) => displayName(refTo(object))).sort(),
    leftBehind,
  };
}
