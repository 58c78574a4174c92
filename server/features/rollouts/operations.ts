import { z } from "zod";
import { refusal } from "@/lib/api/problem";
import {
  finishedQuery,
  finishedResult,
  waveFilter,
  type FinishedQuery,
  type FinishedResult,
  type FinishedUpgrade,
  type WaveFilter,
  type WaveResult,
} from "@/lib/api/rollouts";
import { selectorMatcher } from "@/lib/kube/selector";
import { timestamp } from "@/lib/kube/time";
import { page } from "@/lib/lists/paging";
import type { UpgradeRecord } from "@/lib/upgrades/record";
import { describeRecord } from "@/lib/upgrades/upgrades";
import { waveCsv } from "@/server/features/clusters/csv";
import { IncidentFinder } from "@/server/features/history/find-incidents";
import { defineOperation, type Call } from "@/server/features/operation";
import { csvResponse } from "@/server/features/responses";
import { UpgradeTable } from "./tables";

const MOST_INCIDENTS = 10;

async function incidentsDuring(finder: IncidentFinder, record: UpgradeRecord, endedAt: number) {
  const { managementCluster, namespace, name, startedAt = endedAt } = record;
  const filter = {
    managementCluster,
    cluster: `${namespace}/${name}`,
    since: timestamp(startedAt),
    until: timestamp(endedAt),
    withoutAdvisories: true,
  };
  return (await finder.list(filter, MOST_INCIDENTS)).map(({ id, severity, finding }) => ({
    id,
    severity,
    summary: finding.summary,
  }));
}

async function listFinished(call: Call, query: FinishedQuery): Promise<FinishedResult> {
  const {
    store,
    caller: { scope },
  } = call;
  const hasLabels = selectorMatcher(query.labelSelector);
  const matching = (await store.table(UpgradeTable).ended(query)).flatMap((record) => {
    const { managementCluster, namespace, labels, ended } = record;
    return ended && scope.sees(managementCluster, namespace) && hasLabels(labels) ? { record, ended } : [];
  });
  const { rows, total, nextCursor } = page(matching, query);
  const finder = await IncidentFinder.for(call, scope);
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
      incidents: await incidentsDuring(finder, record, ended.at),
    });
  }
  return { upgrades, total, nextCursor };
}

export const listFinishedUpgrades = defineOperation({
  route: "GET /api/v1/upgrades/finished",
  summary: "Upgrades that have ended, with their duration, slowest step and incidents",
  query: finishedQuery,
  result: finishedResult,
  run: listFinished,
});

/** What the export needs of the caller's `FleetReader`. */
interface WaveReader {
  isReady(): boolean;
  prepare(query: "wave", filter: WaveFilter): Promise<void>;
  get(query: "wave", filter: WaveFilter): WaveResult;
}

export const exportWave = defineOperation({
  route: "GET /api/v1/upgrades/wave/export",
  summary: "Where each cluster stands on its way to a Kubernetes version, as CSV",
  query: z.strictObject(waveFilter.shape),
  result: "text/csv",
  refusals: { 503: "A source is still being read, so the file would lack its clusters" },
  async run({ reader }: Call & { reader: WaveReader }, filter) {
    if (!reader.isReady()) throw refusal(503, "Not ready", "A management cluster is still being read.");
    await reader.prepare("wave", filter);
    return csvResponse(waveCsv(reader.get("wave", filter)), "refloat-clusters.csv");
  },
});
