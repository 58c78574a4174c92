import type { Action, ActionFilter, ActionsQuery, ActionsResult } from "@/lib/api/actions";
import { selectorMatcher } from "@/lib/kube/selector";
import { AuditLog, type SelectedClusters } from "@/server/audit/audit-log";
import type { StoredAction } from "@/server/audit/record";
import type { Caller } from "@/server/auth/caller";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Call } from "@/server/features/operation";
import type { Fleet } from "@/server/fleet/fleet";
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

/** What narrows a search of the log to the caller's scope, and to the filter's labels. */
async function limitsOf({ fleet, store, caller }: Call, { labelSelector }: ActionFilter) {
  const { scope } = caller;
  return {
    homes: scope.seesEverything
      ? undefined
      : await store.table(AuditLog).homes((name, namespace) => scope.sees(name, namespace)),
    selection: labelSelector ? selectClusters(fleet, caller, labelSelector) : undefined,
  };
}

const inScope = ({ fleet, caller }: Call, action: StoredAction): Action =>
  scopeAction(new ScopeFilter(caller.scope, fleet.sources), action);

export async function readAuditLog(call: Call, query: ActionsQuery): Promise<ActionsResult> {
  const { actions, ...rest } = await call.store.table(AuditLog).list({ ...query, ...(await limitsOf(call, query)) });
  return { ...rest, actions: actions.map((action) => inScope(call, action)) };
}

export async function* readWholeAuditLog(call: Call, filter: ActionFilter): AsyncIterable<Action> {
  for await (const action of call.store.table(AuditLog).all({ ...filter, ...(await limitsOf(call, filter)) }))
    yield inScope(call, action);
}
