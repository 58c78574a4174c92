import type {
  Action,
  ActionFilter,
  ActionRequest,
  ActionsQuery,
  ActionsResult,
  GroupActionRequest,
  StopGroupResult,
} from "@/lib/api/actions";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import { refusal } from "@/lib/api/problem";
import { selectorMatcher } from "@/lib/kube/selector";
import { seconds } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { scopeAction, scopePlan, wroteNothing } from "@/server/auth/scope/plans";
import { repeat } from "@/server/fleet/background";
import type { Fleet } from "@/server/fleet/fleet";
import type { SelectedClusters } from "@/server/store/audit-log";
import { warnOf } from "@/server/store/outage";
import type { ActionContext } from "./context";
import { followUp } from "./follow-up";
import { stopGroup } from "./group-pace";
import { issuePlan } from "./issue-plan";
import { runAction, type Attempt } from "./run-action";
import { runGroup, type GroupAttempt } from "./run-group";

const FOLLOW_INTERVAL = seconds(1);

/** All that pages and routes may ask about remedies. */
export interface Actions {
  plan(caller: Caller, request: PlanRequest): Promise<Plan>;
  run(caller: Caller, request: ActionRequest): Promise<Attempt>;
  runGroup(caller: Caller, request: GroupActionRequest): Promise<GroupAttempt>;
  stopGroup(caller: Caller, id: string): Promise<StopGroupResult>;
  list(caller: Caller, query: ActionsQuery): Promise<ActionsResult>;
  export(caller: Caller, filter: ActionFilter): AsyncIterable<Action>;
}

/** The error response repeats the audit record's detail, so both get the scoped one. */
function scopeAttempt(filter: ScopeFilter, attempt: Attempt): Attempt {
  if (!attempt.action) return attempt;
  const action = scopeAction(filter, attempt.action);
  return attempt.problem ? { action, problem: { ...attempt.problem, detail: action.detail } } : { action };
}

/** By the labels that the clusters in scope have now. A record of any other cluster, or of none, has no labels. */
function selectClusters(fleet: Fleet, { scope }: Caller, labelSelector: string): SelectedClusters {
  const matches = selectorMatcher(labelSelector);
  const isInverted = matches();
  const clusters = fleet.diagnosis
    .clusters()
    .filter(
      (cluster) => matches(cluster.labels) !== isInverted && scope.sees(cluster.managementCluster, cluster.namespace),
    );
  return { clusters, isInverted };
}

export function startActions(context: ActionContext): Actions & { stop(): Promise<void> } {
  const { fleet, store, log } = context;
  const inFlight = new Set<Promise<unknown>>();
  let isStopping = false;
  function track<Result>(start: () => Promise<Result>): Promise<Result> {
    if (isStopping) throw refusal(503, "Stopping", wroteNothing("Refloat is stopping, so try again shortly"));
    const work = start();
    inFlight.add(work);
    return work.finally(() => inFlight.delete(work));
  }

  const stopFollowing = repeat(
    FOLLOW_INTERVAL,
    () => store.backlog.flush().then(() => followUp(context, Date.now())),
    warnOf(log, "Actions could not be followed up"),
  );

  const filterOf = ({ scope }: Caller) => new ScopeFilter(scope, fleet.sources);
  const homesOf = async ({ scope }: Caller) =>
    scope.seesEverything ? undefined : await store.audit.homes((name, namespace) => scope.sees(name, namespace));
  const limitsOf = async (caller: Caller, { labelSelector }: ActionFilter) => ({
    homes: await homesOf(caller),
    selection: labelSelector ? selectClusters(fleet, caller, labelSelector) : undefined,
  });

  return {
    plan: async (caller, request) => scopePlan(filterOf(caller), await issuePlan(context, caller, request)),
    run: async (caller, request) =>
      scopeAttempt(filterOf(caller), await track(() => runAction(context, caller, request))),
    async runGroup(caller, request) {
      const scope = (attempt: Attempt) => scopeAttempt(filterOf(caller), attempt);
      return track(() => runGroup(context, caller, request, { scope, isStopping: () => isStopping }));
    },
    stopGroup: (caller, id) => stopGroup(context, caller, id),
    async list(caller, query) {
      const { actions, ...rest } = await store.audit.list({ ...query, ...(await limitsOf(caller, query)) });
      return { ...rest, actions: actions.map((action) => scopeAction(filterOf(caller), action)) };
    },
    async *export(caller, filter) {
      for await (const action of store.audit.all({ ...filter, ...(await limitsOf(caller, filter)) }))
        yield scopeAction(filterOf(caller), action);
    },
    /** Refuses new actions and lets running ones finish, so that an orderly stop leaves no outcome unknown. */
    async stop() {
      isStopping = true;
      if (inFlight.size > 0) log.info({ remedies: inFlight.size }, "Waiting for running remedies before stopping");
      await Promise.allSettled([stopFollowing(), ...inFlight]);
      await store.backlog
        .flush()
        .catch((err: unknown) => log.error({ err }, "Some audit records are only in this log"));
    },
  };
}
