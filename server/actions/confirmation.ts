// Step two of a remedy: all that can be checked without a read. A refusal here leaves the plan's id unspent.
import type { ActionRequest } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { refusal } from "@/lib/api/problem";
import { parseTarget } from "@/lib/remedies/target";
import { quoteFailedGuards } from "@/server/auth/scope/plans";
import type { IssuedPlan } from "@/server/store/plans";

/** A refusal that quotes the failed guards. It carries its `lead`, so that it can be worded again for a tenant. */
export const guardRefusal = (title: string, lead: string, { guards }: Plan): Error =>
  Object.assign(refusal(409, title, quoteFailedGuards(lead, guards)), { lead });

function lacking({ destructive, object, acknowledgements }: Plan, request: ActionRequest): string[] {
  const { name } = parseTarget(object);
  const unticked = acknowledgements.filter(({ id }) => !request.acknowledged.includes(id));
  return [
    ...(request.reason.trim() === "" ? ["a reason"] : []),
    ...(destructive && request.confirm !== name ? [`the name ${name} in "confirm"`] : []),
    ...unticked.map(({ id }) => `the acknowledgement "${id}"`),
  ];
}

/** `writes` is this replica's present setting. The plan may come from another replica, or from before a restart. */
export function assertConfirmed({ plan, expiresAt }: IssuedPlan, request: ActionRequest, writes: Plan["writes"]): void {
  if (writes !== "live" && writes !== "memory") {
    const how = "--allow-writes, or allowWrites in its config entry, turns them on";
    throw refusal(403, "Writes are off", `Writes to ${plan.managementCluster} are off: ${how}`);
  }
  if (expiresAt <= Date.now()) throw refusal(410, "Plan expired", "The plan has expired");
  if (writes !== plan.writes) throw refusal(409, "Plan spoiled", "Refloat's settings have changed since the plan");
  if (!plan.allowed) throw guardRefusal("Plan refused", "The plan was refused", plan);
  const missing = lacking(plan, request);
  if (missing.length > 0) throw refusal(422, "Not confirmed", `The request lacks ${missing.join(" and ")}`);
}
