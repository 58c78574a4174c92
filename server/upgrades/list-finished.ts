import type { FinishedQuery, FinishedResult, FinishedUpgrade } from "@/lib/api/upgrades";
import { selectorMatcher } from "@/lib/kube/selector";
import { timestamp } from "@/lib/kube/time";
import type { UpgradeRecord } from "@/lib/upgrades/record";
import { describeRecord } from "@/lib/upgrades/upgrades";
import { page } from "@/lib/views/paging";
import type { Scope } from "@/server/auth/scope/scope";
import type { HistoryContext } from "@/server/history/context";
import { listIncidents } from "@/server/incidents/find-incidents";

const MOST_INCIDENTS = 10;

type Context = Pick<HistoryContext, "fleet" | "store">;

async function incidentsDuring(context: Context, scope: Scope, record: UpgradeRecord, endedAt: number) {
  const { managementCluster, namespace, name, startedAt = endedAt } = record;
  const { incidents } = await listIncidents(context, scope, {
    managementCluster,
    cluster: `${namespace}/${name}`,
    since: timestamp(startedAt),
    until: timestamp(endedAt),
  });
  return incidents
    .filter(({ severity }) => severity !== "info")
    .slice(0, MOST_INCIDENTS)
    .map(({ id, severity, finding }) => ({ id, severity, summary: finding.summary }));
}

export async function listFinished(context: Context, scope: Scope, query: FinishedQuery): Promise<FinishedResult> {
  const { fleet, store } = context;
  const hasLabels = selectorMatcher(query.labelSelector);
  const matching = (await store.upgrades.ended(query)).flatMap(({ record, inMemory }) => {
    const { managementCluster, namespace, labels, ended } = record;
    const isSeen = fleet.isInMemory(managementCluster) === inMemory && scope.sees(managementCluster, namespace);
    return ended && isSeen && hasLabels(labels) ? { record, ended } : [];
  });
  const { rows, total, nextCursor } = page(matching, query);
  const upgrades: FinishedUpgrade[] = [];
  for (const { record, ended } of rows) {
    const { id, labels, startedAt } = record;
    upgrades.push({
      id,
      ...describeRecord(record),
      labels,
      outcome: ended.outcome,
      endedAt: timestamp(ended.at),
      seconds: startedAt === undefined ? undefined : Math.round((ended.at - startedAt) / 1000),
      incidents: await incidentsDuring(context, scope, record, ended.at),
    });
  }
  return { upgrades, total, nextCursor };
}
