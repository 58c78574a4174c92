import type { Action, ActionRequest } from "@/lib/api/actions";
import { refusal, type Problem } from "@/lib/api/problem";
import { count } from "@/lib/api/words";
import type { Caller } from "@/server/auth/caller";
import { AuditRecord } from "./audit-record";
import { assertConfirmed, type InGroup } from "./confirmation";
import { explainError, writesTo, type ActionContext } from "./context";
import { FOLLOW_TIME } from "./follow-up";
import { sourceNamed } from "./plan-afresh";
import { mayRun, scopeReadError, sentence, wroteNothing } from "./scope";
import { Plans } from "./tables";
import { lockCluster, writePlan, type Progress, type Run } from "./write-plan";

/** No `problem` means that every step was written. A caller who used someone else's plan gets no `action`. */
export type Attempt = { action: Action; problem?: undefined } | { action?: Action; problem: Problem };

const NO_SUCH_PLAN: Problem = {
  status: 404,
  title: "Unknown plan",
  detail: "The caller has no plan with this id. This request wrote nothing.",
};

async function conclude({ source, record }: Run, { planned, written, result }: Progress): Promise<Attempt> {
  const { plan, findings, baseline, takes } = planned;
  if (result.state === "written") {
    const detail =
      source.mode === "live"
        ? `Written to ${source.name}.`
        : `Changed the copy of ${source.name} in memory. No cluster and no file was touched.`;
    const following = { findingIds: findings.map(({ id }) => id), until: Date.now() + takes + FOLLOW_TIME };
    return { action: await record.finish("written", detail, { following, baseline }) };
  }

  const step = `"${plan.steps[written]?.description}"`;
  const earlier = written > 0 && `${count(written, "earlier step was", "earlier steps were")} written.`;
  if (result.state === "unknown") {
    const detail = `Outcome unknown: ${step} was sent, but not confirmed: ${sentence(result.message)} ${earlier ? `${earlier} ` : ""}Nothing is retried, so look at the object.`;
    return {
      action: await record.finish("unknown", detail),
      problem: { status: 504, title: "Outcome unknown", detail },
    };
  }
  const detail = `${step} failed: ${sentence(result.message)} ${earlier || "Nothing was written."}`;
  return {
    action: await record.finish(earlier ? "partial" : "failed", detail),
    problem: { status: result.state === "conflict" ? 409 : 502, title: earlier ? "Partly written" : "Failed", detail },
  };
}

async function announce({ log }: ActionContext, { source }: Run, progress: Progress, action?: Action): Promise<void> {
  const { writes, plan } = progress.planned;
  const events = writes.slice(0, progress.written).map(async ({ object }, index) => {
    const message = `${action?.actor} ran ${plan.remedy}: ${plan.steps[index]?.description}. Reason: ${action?.reason}`;
    await source.announce(object, message).catch((err: unknown) => log.warn({ err }, "An Event could not be emitted"));
  });
  await Promise.all(events);
}

async function runLocked(context: ActionContext, run: Run): Promise<Attempt> {
  const progress = await writePlan(context, run).catch(async (error: unknown) => {
    await run.lock.release();
    throw error;
  });
  const attempt = await conclude(run, progress);
  // A write without an answer may still land, so its lock is left to expire.
  if (progress.result.state !== "unknown") await run.lock.release();
  await announce(context, run, progress, attempt.action);
  return attempt;
}

export const planUsed = (): Error => refusal(409, "Plan used", "An earlier request has used the plan");

type Confirmed = Pick<Run, "issued" | "source" | "record">;

/** Calls `proceed` only for a plan that this caller may run and has confirmed. A refusal leaves an audit record. */
export async function withConfirmedPlan<Result>(
  context: ActionContext,
  caller: Caller,
  request: ActionRequest,
  group: InGroup | undefined,
  proceed: (confirmed: Confirmed) => Promise<Result>,
): Promise<Result | Attempt> {
  const { store, fleet, log } = context;
  const record = new AuditRecord(context, caller, request, group?.place);
  try {
    const issued = await store.table(Plans).find(request.planId);
    if (issued) record.concerns(issued);
    if (issued?.actor !== caller.name) {
      const detail = issued
        ? `The plan was made for ${issued.actor}. This request wrote nothing.`
        : NO_SUCH_PLAN.detail;
      await record.finish("refused", detail);
      return { problem: NO_SUCH_PLAN };
    }
    if (!mayRun(caller, issued.plan)) throw refusal(403, "Not permitted", "The caller is no longer an operator there");
    const source = sourceNamed(fleet, issued.plan.managementCluster);
    assertConfirmed(issued, request, writesTo(source, context), group);
    return await proceed({ issued, source, record });
  } catch (error) {
    const problem = explainError(error, log);
    const detail = wroteNothing(problem.detail);
    const { lead } = error as { lead?: string };
    return { action: await record.finish("refused", detail, { lead }), problem: { ...problem, detail } };
  }
}

/** Leaves one audit record, whatever happens. */
export const runAction = (
  context: ActionContext,
  caller: Caller,
  request: ActionRequest,
  group?: InGroup,
): Promise<Attempt> =>
  withConfirmedPlan(context, caller, request, group, async ({ issued, source, record }) => {
    if (!(await context.store.table(Plans).useUp(issued.id, Date.now()))) throw planUsed();
    const as = context.impersonate?.(caller, source.name);
    const lock = await lockCluster(context, issued);
    return runLocked(context, { issued, source, record, lock, as, isInGroup: group !== undefined }).catch(
      (error: unknown) => {
        throw scopeReadError(caller, issued.plan, error);
      },
    );
  });
