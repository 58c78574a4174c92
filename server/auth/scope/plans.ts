import type { Action } from "@/lib/api/actions";
import type { Guard, Plan } from "@/lib/api/plans";
import { SILENCE_LABELS } from "@/lib/api/vocabulary";
import { homeOf } from "@/lib/capi/tenancy";
import type { Lens } from "./lens";
import { WITHHELD } from "./wording";

type Target = Pick<Plan, "managementCluster" | "object">;

/** Only the words change: a guard that refuses goes on refusing. */
function scopeGuard(lens: Lens, { managementCluster, object }: Target, guard: Guard): Guard {
  // This one repeats the cluster's reason, which may be a provider's trouble.
  if (guard.id === "in-view" && !guard.passed && !lens.scope.seesAllOf(managementCluster))
    return { ...guard, detail: "The cluster is not in full view" };
  const standIn = `The guard ${guard.id} ${guard.passed ? "passed" : "refuses"}. ${WITHHELD}`;
  return { ...guard, detail: lens.text(guard.detail, homeOf(object), standIn) };
}

export function scopePlan(lens: Lens, plan: Plan): Plan {
  const home = homeOf(plan.object);
  const warning =
    "A management cluster outside your scope may have a cluster of this name. Make sure that it is not this one.";
  return {
    ...plan,
    guards: plan.guards.map((guard) => scopeGuard(lens, plan, guard)),
    warnings: plan.warnings.map((text) => lens.text(text, home, warning)),
    steps: plan.steps.filter(({ object }) => lens.scope.seesObject(plan.managementCluster, object)),
  };
}

/** For a record whose object is in scope. Its detail repeats the guards that refused, or a silenced finding's summary. */
export function scopeAction(lens: Lens, action: Action): Action {
  if (lens.scope.seesEverything) return action;
  const guards = action.guards.map((guard) => scopeGuard(lens, action, guard));
  const detail =
    action.remedy in SILENCE_LABELS
      ? (action.detail.split(": ")[0] ?? "")
      : action.guards.reduce(
          (text, { detail }, index) => (detail ? text.split(detail).join(guards[index]?.detail) : text),
          action.detail,
        );
  const seesCluster = lens.scope.sees(action.managementCluster, action.cluster?.split("/")[0] ?? "");
  return {
    ...action,
    guards,
    detail: lens.text(detail, homeOf(action.object)),
    cluster: seesCluster ? action.cluster : undefined,
  };
}
