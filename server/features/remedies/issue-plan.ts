// Step one of a remedy: read afresh, run the guards, dry-run, and keep the plan for its caller.
import { randomUUID } from "node:crypto";
import type { Guard, Plan, PlanRequest } from "@/lib/api/plans";
import { isDatabaseDown } from "@/lib/api/problem";
import { pick } from "@/lib/kube/pick";
import { minutes } from "@/lib/kube/time";
import type { Write } from "@/lib/kube/writes";
import type { Planned } from "@/lib/remedies/plan";
import { guard } from "@/lib/remedies/remedy";
import type { Caller } from "@/server/auth/caller";
import type { ImpersonatedUser, Source, WriteResult } from "@/server/sources/source";
import { AuditRecord } from "./audit-record";
import { writesTo, type ActionContext } from "./context";
import { CONFLICT_RETRIES, planAfresh, sourceNamed } from "./plan-afresh";
import { assertInScope, mayRun, quoteFailedGuards, scopeReadError, wroteNothing } from "./scope";
import { Plans, type IssuedPlan } from "./tables";

/** Time enough to check an acknowledgement in a terminal. The guards run again in any case. */
const PLAN_LIFETIME = minutes(10);

const REFUSED = "The plan was refused";

const withGuard = (plan: Plan, added: Guard): Plan => ({
  ...plan,
  guards: [...plan.guards, added],
  allowed: plan.allowed && added.passed,
});

async function dryRun(source: Source, writes: readonly Write[], as?: ImpersonatedUser): Promise<WriteResult> {
  for (const write of writes) {
    const result = await source.write(write, { dryRun: true, as });
    if (result.state !== "written") return result;
  }
  return { state: "written" };
}

async function planAndDryRun(context: ActionContext, caller: Caller, request: PlanRequest): Promise<Planned> {
  const source = sourceNamed(context.fleet, request.managementCluster);
  for (let retries = 0; ; retries++) {
    const planned = await planAfresh(context.fleet, request);
    const writes = mayRun(caller, planned.plan) ? writesTo(source, context) : "not-permitted";
    const plan = { ...planned.plan, writes };
    if (writes !== "live" || !plan.allowed) return { ...planned, plan };
    const result = await dryRun(source, planned.writes, context.impersonate?.(caller, source.name));
    if (result.state === "conflict" && retries < CONFLICT_RETRIES) continue;
    const objection = result.state !== "written" && `The dry run failed: ${result.message}`;
    const accepted = guard("dry-run", "The API server accepted a dry run", objection);
    const lacksRights = result.state === "written" ? undefined : result.isForbidden;
    return { ...planned, plan: { ...withGuard(plan, accepted), dryRun: objection ? "failed" : "passed", lacksRights } };
  }
}

/** A refused plan gets an id too, so that the audit log can name the remedy and object if someone tries to run it. */
export async function issuePlan(context: ActionContext, caller: Caller, request: PlanRequest): Promise<Planned> {
  assertInScope(caller, request);
  const planned = await planAndDryRun(context, caller, request).catch((error: unknown) => {
    throw scopeReadError(caller, request, error);
  });
  const { plan, baseline } = planned;
  if (plan.writes === "not-permitted") return planned;
  const [id, expiresAt] = [randomUUID(), Date.now() + PLAN_LIFETIME];
  const kept = pick(planned, "plan", "mentions", "findings", "effect", "cluster");
  const issued: IssuedPlan = { id, actor: caller.name, plannedAt: baseline.plannedAt, expiresAt, ...kept };
  try {
    await context.store.table(Plans).add(issued, Date.now());
  } catch (error) {
    context.log.error({ err: error }, "A plan could not be stored");
    const why = isDatabaseDown(error) ? "is unavailable" : "cannot be written";
    const failed = guard("audit-log", "", `The database ${why}, so nothing could be locked or recorded`);
    return { ...planned, plan: withGuard(plan, failed) };
  }
  if (!plan.allowed) {
    const record = new AuditRecord(context, caller);
    record.concerns(issued);
    await record.finish("refused", wroteNothing(quoteFailedGuards(REFUSED, plan.guards)), { lead: REFUSED });
  }
  return { ...planned, plan: { ...plan, id, expiresAt: new Date(expiresAt).toISOString() } };
}
