// One row for each cluster that is being upgraded, or has been.
import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterSummary } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { Estimate, Rollout, Upgrade } from "@/lib/api/rollouts";
import { UPGRADE_PHASES, type UpgradePhase } from "@/lib/api/vocabulary";
import { CLUSTER } from "@/lib/capi/names";
import { byName, compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/kube/group-by";
import { derived } from "@/lib/kube/memoize";
import { pick } from "@/lib/kube/pick";
import { optionalTimestamp, seconds, timestamp } from "@/lib/kube/time";
import type { Inspection } from "@/lib/workloads/inspection";
import { estimateEnd, type PastPaces } from "./estimate";
import { advanceUpgrade, slowestStepOf, upgradeFactsOf, type UpgradeHistory, type UpgradeRecord } from "./record";

export interface UpgradeContext {
  diagnosis: DiagnosisResults;
  history: UpgradeHistory;
  timeIn: (managementCluster: string) => number;
  /** The last look into a workload cluster. Undefined where those are not read. Asking may start a new one. */
  workloads?: (cluster: ClusterSummary) => Inspection | undefined;
}

/** Each cluster's rollouts, by `clusterKey`. */
export function rolloutsByCluster(diagnosis: DiagnosisResults): Map<string, Rollout[]> {
  return groupById(diagnosis.rollouts(), (rollout) => clusterKey({ ...rollout, name: rollout.cluster }));
}

export const changesVersion = ({ from }: Rollout): boolean => from.length > 0;

export function describeRecord(record: UpgradeRecord) {
  const { groups, ended } = record;
  const total = (field: "done" | "desired") => groups.reduce((sum, group) => sum + group[field], 0);
  return {
    ...pick(record, "managementCluster", "namespace", "name", "from", "to"),
    startedAt: optionalTimestamp(record.startedAt),
    startedBy: record.startedBy,
    done: total("done"),
    desired: total("desired"),
    groups: groups.map((group) => ({
      ...pick(group, "object", "type", "done", "desired"),
      startedAt: optionalTimestamp(group.startedAt),
      endedAt: optionalTimestamp(group.endedAt),
    })),
    progress: record.progress.map(({ at, done }) => ({ at: timestamp(at), done })),
    endedAt: optionalTimestamp(ended?.at),
    slowestStep: ended && slowestStepOf(record),
  };
}

/** A pause is a stall once it is a finding. */
export const isHeldUp = ({ state, blockedBy }: Rollout): boolean =>
  state === "stalled" || (state === "paused" && !!blockedBy);

function phaseOf(
  { groups, ended }: UpgradeRecord,
  summary: ClusterSummary,
  rollouts: readonly Rollout[],
): UpgradePhase {
  if (ended) return "done";
  if (summary.state === "unknown") return "unknown";
  const isMoving = rollouts.some(({ state }) => state === "moving");
  if (rollouts.some(isHeldUp) || (summary.state === "stuck" && !isMoving)) return "stalled";
  if (groups.every(({ startedAt }) => startedAt === undefined)) return "not-started";
  return groups.some(({ type, endedAt }) => type === "control-plane" && endedAt === undefined)
    ? "control-plane"
    : "workers";
}

/** A row before its estimate, which is made only for those that are shown. */
export interface UpgradeRow {
  summary: ClusterSummary;
  record: UpgradeRecord;
  rollouts: Rollout[];
  phase: UpgradePhase;
}

/** Each stored record is first advanced to the present, so a row is current and needs no database. */
export function upgradeRows(
  { diagnosis, history, timeIn }: UpgradeContext,
  clusters: readonly ClusterSummary[],
): UpgradeRow[] {
  const rolling = rolloutsByCluster(diagnosis);
  return clusters.flatMap((summary) => {
    const rollouts = rolling.get(clusterKey(summary)) ?? [];
    let record = history.latest.get(clusterKey(summary));
    const isOpen = record !== undefined && !record.ended;
    if (rollouts.some(changesVersion) || (isOpen && summary.state !== "unknown")) {
      const observation = {
        cluster: summary,
        facts: upgradeFactsOf(diagnosis, summary),
        rollouts,
        now: timeIn(summary.managementCluster),
      };
      record = advanceUpgrade(record, observation).at(-1) ?? record;
    }
    if (!record || (record.ended && record.ended.outcome !== "done")) return [];
    // A cluster that was made again under the same name has not been upgraded.
    const object = diagnosis
      .reader(summary.managementCluster)
      ?.get({ ...CLUSTER, namespace: summary.namespace, name: summary.name });
    if (object?.metadata.uid !== record.uid) return [];
    return { summary, record, rollouts: record.ended ? [] : rollouts, phase: phaseOf(record, summary, rollouts) };
  });
}

export const byTargetAndPhase = (a: UpgradeRow, b: UpgradeRow): number =>
  compareNaturally(b.record.to, a.record.to) ||
  UPGRADE_PHASES.indexOf(a.phase) - UPGRADE_PHASES.indexOf(b.phase) ||
  byName(a.summary, b.summary);

const pacesByClass = derived(({ latest, previous }: UpgradeHistory) => {
  const measured = [...latest.values(), ...previous.values()].flatMap((record) =>
    record.groups.flatMap(({ classKey, pace }) => (classKey && pace ? { record, classKey, pace } : [])),
  );
  return groupById(measured, ({ classKey }) => classKey);
});

function pastPaces({ diagnosis, history }: UpgradeContext, record: UpgradeRecord): PastPaces {
  const earlier = [history.latest, history.previous]
    .flatMap((records) => records.get(clusterKey(record)) ?? [])
    .filter(({ id, uid }) => id !== record.id && uid === record.uid);
  return {
    ofGroup: (object) => earlier.flatMap(({ groups }) => groups).find((it) => it.object === object && it.pace)?.pace,
    // Only clusters in the caller's scope count.
    ofClass: (classKey) =>
      (pacesByClass(history).get(classKey) ?? []).filter((it) => diagnosis.cluster(it.record)).map(({ pace }) => pace),
  };
}

function estimateOf(context: UpgradeContext, { summary, record, phase }: UpgradeRow): Estimate | string {
  const facts = upgradeFactsOf(context.diagnosis, summary);
  if (phase === "unknown" || !facts) return "the cluster cannot be read";
  if (phase === "stalled") return "it has stalled";
  // A finding on a group whose turn has not come stalls nothing yet.
  if (summary.state === "stuck") return "a finding holds up the cluster";
  if (summary.dueAt) return "an error is pending";
  if (facts.topology?.isHeldByHook) return "a lifecycle hook holds it";
  // Rounded to 5 s, or an overdue Machine would move the estimate at every request.
  const now = Math.ceil(context.timeIn(summary.managementCluster) / seconds(5)) * seconds(5);
  return estimateEnd(record, facts, pastPaces(context, record), now);
}

/** The rollout that says most about a cluster: one that is held up, else a group that moves. */
export function leadingRollout(rollouts: readonly Rollout[]): Rollout | undefined {
  const ofGroups = rollouts.filter(({ type }) => type !== "topology");
  const moving = ofGroups.find(({ state }) => state === "moving");
  return ofGroups.find(isHeldUp) ?? rollouts.find(isHeldUp) ?? moving ?? rollouts[0];
}

export function describeUpgrade(context: UpgradeContext, row: UpgradeRow): Upgrade {
  const { summary, record, rollouts, phase } = row;
  const ofGroups = rollouts.filter(({ type }) => type !== "topology");
  const described = { ...describeRecord(record), phase, rollouts: ofGroups };
  if (phase === "done") return described;
  const leading = leadingRollout(rollouts);
  const estimate = estimateOf(context, row);
  const finding = phase === "stalled" ? context.diagnosis.findingsOf(summary).find(isBlocking) : undefined;
  return {
    ...described,
    step: leading?.step ?? summary.reason,
    blockedBy:
      leading?.blockedBy ?? (finding && { id: finding.id, severity: finding.severity, summary: finding.summary }),
    ...(typeof estimate === "string" ? { whyNoEstimate: estimate } : { estimate }),
  };
}
