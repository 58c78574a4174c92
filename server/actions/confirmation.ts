// Step two of a remedy: all that can be checked without a read. A refusal here leaves the plan's id unspent.
import type { ActionRequest } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { refusal } from "@/lib/api/problem";
import { parseTarget } from "@/lib/remedies/target";
import type { IssuedPlan } from "@/server/store/plans";

export const objectionsTo = ({ guards }: Plan): string =>
  guards.flatMap(({ passed, detail }) => (passed ? [] : detail)).join("; ");

function lacking({ destructive, object, acknowledgements }: Plan, request: ActionRequest): string[] {
  const { name } = parseTarget(object);
  const unticked = acknowledgements.filter(({ id }) => !request.acknowledged.includes(id));
  return [
    ...(request.reason.trim() === "" ? ["a reason"] : []),
    ...(destructive && request.confirm !== name ? [`the name ${name} in "confirm"`] : []),
    ...unticked.map(({ id }) => `the acknowledgement "${id}"`),
  ];
}

/** `writes` is where this process would write now, which need not be what the one that made the plan said. */
export function assertConfirmed({ plan, expiresAt }: IssuedPlan, request: ActionRequest, writes: Plan["writes"]): void {
  if (writes !== "live" && writes !== "memory") {
    const how = "--allow-writes, or allowWrites in its config entry, turns them on";
    throw refusal(403, "Writes are off", `Writes to ${plan.managementCluster} are off: ${how}`);
  }
  if (expiresAt <= Date.now()) throw refusal(410, "Plan expired", "The plan has expired");
  if (writes !== plan.writes) throw refusal(409, "Plan spoiled", "Refloat's settings have changed since the plan");
  if (!plan.allowed) throw refusal(409, "Plan refused", `The plan was refused: ${objectionsTo(plan)}`);
  const missing = lacking(plan, request);
  if (missing.length > 0) throw refusal(422, "Not confirmed", `The request lacks ${missing.join(" and ")}`);
}
