import type { ActionRequest, GroupActionRequest } from "@/lib/api/actions";
import type { PlanRequest } from "@/lib/api/plans";
import { refusal } from "@/lib/api/problem";
import { seconds } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { Scheduler } from "@/server/fleet/scheduler";
import type { ActionContext } from "./context";
import { followUp } from "./follow-up";
import { issuePlan } from "./issue-plan";
import { runAction, type Attempt } from "./run-action";
import { runGroup } from "./run-group";
import { scopeAction, scopePlan, wroteNothing } from "./scope";
import { AuditBacklog } from "./tables";

const FOLLOW_INTERVAL = seconds(1);

/** The error response repeats the audit record's detail, so both get the scoped one. */
function scopeAttempt(filter: ScopeFilter, attempt: Attempt): Attempt {
  if (!attempt.action) return attempt;
  const action = scopeAction(filter, attempt.action);
  return attempt.problem ? { action, problem: { ...attempt.problem, detail: action.detail } } : { action };
}

export type Actions = ReturnType<typeof startActions>;

/** Plans and runs remedies, and follows up what becomes of them. */
export function startActions(context: ActionContext) {
  const { fleet, store, log } = context;
  const inFlight = new Set<Promise<unknown>>();
  let isStopping = false;
  function track<Result>(start: () => Promise<Result>): Promise<Result> {
    if (isStopping) throw refusal(503, "Stopping", wroteNothing("Refloat is stopping, so try again shortly"));
    const work = start();
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  }

  const backlog = store.table(AuditBacklog);
  const scheduler = new Scheduler(fleet, log);
  scheduler.repeat("Actions could not be followed up", { every: FOLLOW_INTERVAL }, async () => {
    await backlog.flush();
    await followUp(context, Date.now());
  });

  const filterOf = ({ scope }: Caller) => new ScopeFilter(scope, fleet.sources);
  return {
    plan: async (caller: Caller, request: PlanRequest) =>
      scopePlan(filterOf(caller), await issuePlan(context, caller, request)),
    run: async (caller: Caller, request: ActionRequest) =>
      scopeAttempt(filterOf(caller), await track(() => runAction(context, caller, request))),
    async runGroup(caller: Caller, request: GroupActionRequest) {
      const scope = (attempt: Attempt) => scopeAttempt(filterOf(caller), attempt);
      return track(() => runGroup(context, caller, request, { scope, isStopping: () => isStopping }));
    },
    /** Refuses new actions and lets running ones finish, so that an orderly stop leaves no outcome unknown. */
    async stop() {
      isStopping = true;
      if (inFlight.size > 0) log.info({ remedies: inFlight.size }, "Waiting for running remedies before stopping");
      await Promise.allSettled([scheduler.stop(), ...inFlight]);
      await backlog.flush().catch((err: unknown) => log.error({ err }, "Some audit records are only in this log"));
    },
  };
}
