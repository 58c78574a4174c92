// Step two of a remedy: all that can be checked without a read. A refusal here leaves the plan's id unspent.
import type { Action, ActionRequest } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { refusal } from "@/lib/api/problem";
import { groupConfirmation } from "@/lib/api/vocabulary";
import { parseTarget } from "@/lib/remedies/target";
import { quoteFailedGuards } from "./scope";
import type { IssuedPlan } from "./tables";

/** A refusal that quotes the failed guards. It carries its `lead`, so that it can be worded again for a tenant. */
export const guardRefusal = (title: string, lead: string, { guards }: Plan): Error =>
  Object.assign(refusal(409, title, quoteFailedGuards(lead, guards)), { lead });

/** A plan's place in a list that was confirmed at once. */
export interface InGroup {
  place: NonNullable<Action["group"]>;
  /** A plan that was current then does not expire while it waits for its turn. Its guards run again in any case. */
  confirmedAt: number;
}

function lacking(plan: Plan, request: ActionRequest, group?: InGroup): string[] {
  const { remedy, destructive, object, acknowledgements } = plan;
  const words = group ? groupConfirmation(remedy, group.place.size) : parseTarget(object).name;
  const wanted = group ? `"${words}"` : `the name ${words}`;
  const unticked = acknowledgements.filter(({ id }) => !request.acknowledged.includes(id));
  return [
    ...(request.reason.trim() === "" ? ["a reason"] : []),
    ...(destructive && request.confirm !== words ? [`${wanted} in "confirm"`] : []),
    ...unticked.map(({ id }) => `the acknowledgement "${id}"`),
  ];
}

/** `writes` is this replica's present setting. The plan may come from another replica, or from before a restart. */
export function assertConfirmed(
  { plan, expiresAt }: IssuedPlan,
  request: ActionRequest,
  writes: Plan["writes"],
  group?: InGroup,
): void {
  if (writes !== "live" && writes !== "memory") {
    const how = "--allow-writes, or allowWrites in its config entry, turns them on";
    throw refusal(403, "Writes are off", `Writes to ${plan.managementCluster} are off: ${how}`);
  }
  if (expiresAt <= (group?.confirmedAt ?? Date.now())) throw refusal(410, "Plan expired", "The plan has expired");
  if (writes !== plan.writes) throw refusal(409, "Plan spoiled", "Refloat's settings have changed since the plan");
  if (!plan.allowed) throw guardRefusal("Plan refused", "The plan was refused", plan);
  if (group && !plan.groupable)
    throw refusal(409, "One by one", "What deletes a control plane Machine must be confirmed by itself");
  const missing = lacking(plan, request, group);
  if (missing.length > 0) throw refusal(422, "Not confirmed", `The request lacks ${missing.join(" and ")}`);
}
