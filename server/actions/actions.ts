import type { Action, ActionFilter, ActionRequest, ActionsQuery, ActionsResult } from "@/lib/api/actions";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import { seconds } from "@/lib/kube/time";
import type { ActionContext, Caller } from "./context";
import { followUp } from "./follow-up";
import { issuePlan } from "./issue-plan";
import { runAction, type Attempt } from "./run-action";

const FOLLOW_INTERVAL = seconds(1);

/** All that pages and routes may ask about remedies. */
export interface Actions {
  plan(caller: Caller, request: PlanRequest): Promise<Plan>;
  run(caller: Caller, request: ActionRequest): Promise<Attempt>;
  list(caller: Caller, query: ActionsQuery): Promise<ActionsResult>;
  export(caller: Caller, filter: ActionFilter): AsyncIterable<Action>;
}

export function startActions(context: ActionContext): Actions & { stop(): Promise<void> } {
  const { store, log } = context;
  const inFlight = new Set<Promise<unknown>>();
  function track<Result>(work: Promise<Result>): Promise<Result> {
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  }

  let following: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    following ??= track(followUp(context, Date.now()))
      .catch((error: unknown) => log.warn({ err: error }, "Actions could not be followed up"))
      .finally(() => (following = undefined));
  }, FOLLOW_INTERVAL);

  return {
    plan: (caller, request) => issuePlan(context, caller, request),
    run: (caller, request) => track(runAction(context, caller, request)),
    list: (_caller, query) => store.audit.list(query),
    export: (_caller, filter) => store.audit.all(filter),
    /** Lets running actions finish, so that an orderly stop leaves no outcome unknown. */
    async stop() {
      clearInterval(timer);
      await Promise.allSettled(inFlight);
    },
  };
}
