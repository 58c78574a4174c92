import {
  action,
  actionFilter,
  actionProblem,
  actionRequest,
  actionsQuery,
  actionsResult,
  groupActionProblem,
  groupActionRequest,
  groupActionResult,
  stopGroupRequest,
  stopGroupResult,
  type Action,
  type ActionFilter,
  type ActionsQuery,
  type ActionsResult,
} from "@/lib/api/actions";
import { plan, planRequest, previewQuery } from "@/lib/api/plans";
import { selectorMatcher } from "@/lib/kube/selector";
import { AuditLog, type SelectedClusters } from "@/server/audit/audit-log";
import type { StoredAction } from "@/server/audit/record";
import type { Caller } from "@/server/auth/caller";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { defineOperation, type Call } from "@/server/features/operation";
import { jsonLinesResponse, problemResponse } from "@/server/features/responses";
import type { Fleet } from "@/server/fleet/fleet";
import type { Actions } from "./actions";
import { planToRead } from "./preview-plan";
import { stopGroup } from "./run-group";
import { scopeAction } from "./scope";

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

const inScope = ({ fleet, caller }: Call, action: StoredAction): Action =>
  scopeAction(new ScopeFilter(caller.scope, fleet.sources), action);

/** What narrows a search of the log to the caller's scope, and to the filter's labels. */
async function limitsOf(call: Call, filter: ActionFilter) {
  const { fleet, store, caller } = call;
  const { labelSelector, search } = filter;
  const selection = labelSelector ? selectClusters(fleet, caller, labelSelector) : undefined;
  if (caller.scope.seesEverything) return { selection };
  const log = store.table(AuditLog);
  const homes = await log.homes((name, namespace) => caller.scope.sees(name, namespace));
  if (!search) return { selection, homes };
  // A search must not match words that are withheld from the caller, or they could be found out by guessing.
  const searchableDetails = (await log.withDetail(search, { ...filter, selection, homes }))
    .filter((action) => inScope(call, action).detail.toLowerCase().includes(search.toLowerCase()))
    .map(({ id }) => id);
  return { selection, homes, searchableDetails };
}

async function readAuditLog(call: Call, query: ActionsQuery): Promise<ActionsResult> {
  const { actions, ...rest } = await call.store.table(AuditLog).list({ ...query, ...(await limitsOf(call, query)) });
  return { ...rest, actions: actions.map((action) => inScope(call, action)) };
}

async function* readWholeAuditLog(call: Call, filter: ActionFilter): AsyncIterable<Action> {
  for await (const action of call.store.table(AuditLog).all({ ...filter, ...(await limitsOf(call, filter)) }))
    yield inScope(call, action);
}

type ActionsCall = Call & { actions: Actions };

const PLAN_REFUSALS = { 404: "There is no such management cluster or object", 503: "The object cannot be read" };

const RUN_REFUSALS = {
  403: "Writes are off, or the caller is no operator there",
  404: "The caller has no plan with this id, or its object is gone",
  504: "A step was sent and not confirmed. Look at the object before you try again",
};

export const previewPlan = defineOperation({
  route: "GET /api/v1/plans/preview",
  summary: "Read afresh and run a remedy's guards, as refloat plan does",
  description: "It stores nothing and sends no dry run, so the plan has no id and cannot be run.",
  query: previewQuery,
  result: plan,
  refusals: PLAN_REFUSALS,
  run: ({ fleet, caller }, query) => planToRead(fleet, caller, query),
});

export const createPlan = defineOperation({
  route: "POST /api/v1/plans",
  summary: "Read afresh, run a remedy's guards, and dry-run its steps",
  description: "It changes no cluster. A refused plan is a 200 too: see allowed.",
  body: planRequest,
  result: plan,
  refusals: PLAN_REFUSALS,
  async run({ actions, caller }: ActionsCall, request) {
    const plan = await actions.plan(caller, request);
    const limitation = plan.writes === "not-permitted" && caller.profile.limitation;
    return limitation ? { ...plan, warnings: [...plan.warnings, limitation] } : plan;
  },
});

export const runAction = defineOperation({
  route: "POST /api/v1/actions",
  summary: "Run a plan",
  description: "It answers 200 only if every step was written.",
  body: actionRequest,
  result: action,
  problem: actionProblem,
  refusals: {
    ...RUN_REFUSALS,
    409: "The plan was refused, used or spoiled, or another action holds the lock",
    410: "The plan has expired",
    422: "The reason, the name or an acknowledgement is missing",
    502: "The API server refused a step. An earlier one may have been written",
    503: "The object cannot be read, or the audit record cannot be stored",
  },
  async run({ actions, caller }: ActionsCall, request) {
    const { action, problem } = await actions.run(caller, request);
    return problem ? problemResponse({ ...problem, action }) : action;
  },
});

export const runGroupAction = defineOperation({
  route: "POST /api/v1/actions/group",
  summary: "Run several plans of one remedy, one at a time",
  description:
    "Every plan is checked before the first is run, and the first failure stops the rest. " +
    "A destructive plan waits until the one before it has reached its goal, so the answer may take hours. " +
    "It answers 200 only if every plan was written, and otherwise with the status of the plan that failed.",
  body: groupActionRequest,
  result: groupActionResult,
  problem: groupActionProblem,
  refusals: {
    ...RUN_REFUSALS,
    409: "A plan was refused, used or spoiled, or does not belong in the group. Or another action holds the lock, an earlier plan has missed its goal, or someone has stopped the group",
    410: "A plan has expired",
    422: "The reason, the confirmation or an acknowledgement is missing",
    502: "The API server refused a step",
    503: "An object cannot be read, an audit record cannot be stored, or Refloat is stopping",
  },
  async run({ actions, caller }: ActionsCall, request) {
    const { problem, ...result } = await actions.runGroup(caller, request);
    return problem ? problemResponse({ ...problem, ...result }) : result;
  },
});

export const stopGroupAction = defineOperation({
  route: "POST /api/v1/actions/group/stop",
  summary: "Stop a group before its next write",
  description: "What has been written goes on. Stopping a group that has ended changes nothing.",
  body: stopGroupRequest,
  result: stopGroupResult,
  refusals: { 404: "There is no such group, or the caller is no operator of its first object" },
  run: (call, { id }) => stopGroup(call, call.caller, id),
});

export const listActions = defineOperation({
  route: "GET /api/v1/actions",
  summary: "The audit log, the newest first",
  query: actionsQuery,
  result: actionsResult,
  run: readAuditLog,
});

export const exportActions = defineOperation({
  route: "GET /api/v1/actions/export",
  summary: "The audit log as JSON Lines, one Action each",
  query: actionFilter,
  result: "application/jsonl",
  run: (call, filter) => jsonLinesResponse(readWholeAuditLog(call, filter), "refloat-audit.jsonl"),
});
