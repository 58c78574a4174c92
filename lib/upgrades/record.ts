// An upgrade from its start to its end. Kubernetes forgets both, so `serve` stores this, and advances it as it watches.
import { createHash } from "node:crypto";
import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Rollout, Upgrade } from "@/lib/api/rollouts";
import { clusterRolloutOf, type ClusterRollout, type GroupRollout } from "@/lib/capi/analysis/rollout-model";
import { isBehind } from "@/lib/capi/versions";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import { perDiagnosis } from "@/lib/diagnosis/cluster-model";
import { parseDisplayName } from "@/lib/kube/identity";
import { days, earliest, latest, median, seconds } from "@/lib/kube/time";
import type { Labels } from "@/lib/lists/labels";

export const upgradeFactsOf = perDiagnosis(clusterRolloutOf);

export interface GroupRecord extends Pick<GroupRollout, "object" | "type" | "desired"> {
  classKey?: string;
  done: number;
  startedAt?: number;
  endedAt?: number;
  /**
   * The time for one Machine, once the group has ended or has a step of a chained upgrade behind it. For a group
   * without Machines, the time that all of it took.
   */
  pace?: number;
  hasStalled?: boolean;
  /** The version that the group last began to roll out, and when its first Machine of that was begun. */
  step?: { version?: string; begunAt: number };
}

export interface UpgradeRecord extends ClusterId {
  /** Replicas that see the same upgrade give it the same id. */
  id: string;
  uid?: string;
  /** The Cluster's labels when the upgrade began. */
  labels: Labels;
  from: string[];
  to: string;
  startedAt?: number;
  startedBy?: string;
  groups: GroupRecord[];
  progress: { at: number; done: number }[];
  /** `superseded`: another version was asked for first. `deleted`: the cluster was. */
  ended?: { at: number; outcome: "done" | "superseded" | "deleted" };
}

interface Observation {
  cluster: ClusterId & { labels: Labels };
  /** Absent if the cluster is gone. */
  facts?: ClusterRollout;
  rollouts: readonly Rollout[];
  now: number;
}

const MOST_POINTS = 40;
/** Without a topology, the workers get their version in a later commit. Within this time it is the same upgrade. */
const RESUMES_WITHIN = days(1);

/**
 * A group's pace is the time that it takes to replace one Machine, without `minReadySeconds`.
 * A group that replaces n Machines at once begins each when the nth before it is through. So the gap between those two
 * covers all of a replacement: the new server, its Node, the drain and the deletion. `endedAt` closes the last gap.
 * If the group has stalled, the longest gap is the stall.
 */
export function paceSamples(
  { begun, parallel, desired, minReady }: GroupRollout,
  { hasStalled, endedAt }: { hasStalled?: boolean; endedAt?: number },
): number[] {
  const starts = begun.slice(0, desired);
  const gaps = starts.slice(parallel).map((start, index) => start - (starts[index] ?? start));
  const last = starts.at(-1);
  if (endedAt !== undefined && last !== undefined) gaps.push(endedAt - last);
  return gaps
    .filter((gap) => gap > 0)
    .sort((a, b) => b - a)
    .slice(hasStalled ? 1 : 0)
    .map((gap) => Math.max(seconds(1), gap - minReady));
}

/** The Machines of a chained upgrade's earlier steps are replaced again, so only the record can keep their pace. */
function advanceStep(known: GroupRecord | undefined, facts: GroupRollout): Pick<GroupRecord, "step" | "pace"> {
  const { type, version, begun, desired, isRolling } = facts;
  const { step, pace, hasStalled } = known ?? {};
  if (type !== "control-plane" || !isRolling || begun[0] === undefined || step?.version === version)
    return { step, pace };
  const measured = step && !hasStalled ? (begun[0] - step.begunAt) / desired : undefined;
  return { step: { version, begunAt: begun[0] }, pace: measured };
}

function advanceGroup(
  known: GroupRecord | undefined,
  facts: GroupRollout,
  { rollouts, now }: Observation,
): GroupRecord {
  if (known?.endedAt !== undefined && !facts.isBehind) return known;
  const { object, type, classKey, desired, readyAt } = facts;
  const rollout = rollouts.find((it) => it.object === object);
  const isUntouched = facts.rollsAhead > 0 && !facts.isRolling;
  // In a first look at a group that has ended, nothing but its Machines dates it.
  const signs = isUntouched ? [] : [facts.begun[0], facts.rollingSince];
  const startedAt = earliest([known?.startedAt, ...signs]) ?? (desired === 0 && !isUntouched ? now : undefined);
  const hasStalled = known?.hasStalled || rollout?.state === "stalled" || rollout?.state === "paused" || undefined;
  const group = {
    object,
    type,
    classKey,
    desired,
    done: Math.min(desired, readyAt.length),
    startedAt,
    hasStalled,
    ...advanceStep(known, facts),
  };
  // Another rollout may follow at once, so a group with Machines ends by their versions alone.
  if (!facts.isComplete || (desired === 0 && rollout)) return group;

  // The last old Machine goes after the last new one is ready, and the controller reports the end a moment after that.
  const reportedAt = (facts.restingSince ?? 0) > (startedAt ?? 0) ? facts.restingSince : undefined;
  const endedAt = (rollout ? undefined : latest([readyAt.at(-1), reportedAt])) ?? now;
  const whole = hasStalled ? undefined : endedAt - (startedAt ?? endedAt);
  const pace = desired > 0 ? median(paceSamples(facts, { hasStalled, endedAt })) : whole;
  return { ...group, endedAt, pace: pace || undefined };
}

function progressOf(groups: readonly GroupRollout[]): UpgradeRecord["progress"] {
  const times = groups.flatMap(({ readyAt, desired }) => readyAt.slice(0, desired)).sort((a, b) => a - b);
  const every = Math.ceil(times.length / MOST_POINTS);
  return times.flatMap((at, index) => ((times.length - 1 - index) % every === 0 ? { at, done: index + 1 } : []));
}

/** A topology's groups share one target. Otherwise it is the newest version that any group is on its way to. */
const newestTargetIn = ({ groups }: ClusterRollout): string | undefined =>
  groups
    .flatMap(({ isBehind, to }) => (isBehind && to ? to : []))
    .sort(compareNaturally)
    .at(-1);

function advanceOpen(record: UpgradeRecord, facts: ClusterRollout, observation: Observation): UpgradeRecord {
  const known = new Map(record.groups.map((group) => [group.object, group]));
  const isTopology = facts.topology?.to === record.to;
  const claimedAt = isTopology ? facts.topology?.claim?.at : undefined;
  // A first look in mid-upgrade also finds the groups that have ended since the version was set.
  const hasTakenPart = ({ to, begun }: GroupRollout) =>
    to === record.to && (begun[0] ?? -Infinity) >= (claimedAt ?? Infinity);
  const taking = facts.groups.filter((group) => group.isBehind || known.has(group.object) || hasTakenPart(group));
  const groups = taking.map((group) => advanceGroup(known.get(group.object), group, observation));
  const claim = isTopology ? facts.topology?.claim : taking[0]?.claim;
  const pendingSince = isTopology && !claim ? facts.topology?.pendingSince : undefined;
  const isOver = groups.every(({ endedAt }) => endedAt !== undefined);
  const endedAt = latest(groups.map((group) => group.endedAt)) ?? observation.now;
  return {
    ...record,
    from: [...new Set([...record.from, ...taking.flatMap(({ object, from }) => (known.has(object) ? [] : from))])].sort(
      compareNaturally,
    ),
    // A claim has the time of its manager's last change to any field, so it may be later than the start, never earlier.
    startedAt: earliest([record.startedAt, claim?.at, pendingSince, ...groups.map(({ startedAt }) => startedAt)]),
    startedBy: record.startedBy ?? claim?.by,
    groups,
    progress: progressOf(taking),
    ended: isOver ? { at: endedAt, outcome: "done" } : undefined,
  };
}

function begin(last: UpgradeRecord | undefined, to: string, { cluster, facts }: Observation): UpgradeRecord {
  const { managementCluster, namespace, name, labels } = cluster;
  // A cluster that returns to a version must not overwrite the record of its first upgrade to it.
  const again = last && [last.to, ...last.from].includes(to) ? last.id : "";
  const id = createHash("sha256")
    .update([clusterKey(cluster), facts?.uid, to, again].join("\n"))
    .digest("hex")
    .slice(0, 16);
  return { id, managementCluster, namespace, name, uid: facts?.uid, labels, from: [], to, groups: [], progress: [] };
}

/** What a look at a cluster makes of its last record: that one if it is or was open, then the next if one has begun. */
export function advanceUpgrade(last: UpgradeRecord | undefined, observation: Observation): UpgradeRecord[] {
  const { facts, now } = observation;
  const to = facts && newestTargetIn(facts);
  const isSameCluster = facts !== undefined && facts.uid === last?.uid && facts.groups.length > 0;
  if (last && facts && isSameCluster) {
    const resumes = last.ended?.outcome === "done" && to === last.to && now - last.ended.at < RESUMES_WITHIN;
    const isStillWanted = facts.groups.some(
      (group) => group.to === last.to && last.groups.some(({ object }) => object === group.object),
    );
    if (resumes || (!last.ended && isStillWanted && !isBehind(last.to, to)))
      return [advanceOpen(last, facts, observation)];
  }
  const next = facts && to ? [advanceOpen(begin(last, to, observation), facts, observation)] : [];
  if (!last || last.ended) return next;
  return [{ ...last, ended: { at: now, outcome: isSameCluster ? "superseded" : "deleted" } }, ...next];
}

/** The longest of an upgrade's rollouts, and of the waits before them. */
export function slowestStepOf({ startedAt, groups, ended }: UpgradeRecord): Upgrade["slowestStep"] {
  const steps: { name: string; duration: number }[] = [];
  let busyUntil = startedAt;
  for (const group of groups.toSorted((a, b) => (a.startedAt ?? Infinity) - (b.startedAt ?? Infinity))) {
    const [from, until] = [group.startedAt, group.endedAt ?? ended?.at];
    if (from === undefined || until === undefined) continue;
    const name = groupName(group);
    steps.push(
      { name: `the wait before ${name}`, duration: from - (busyUntil ?? from) },
      { name, duration: until - from },
    );
    busyUntil = latest([busyUntil, until]);
  }
  const [slowest] = steps.sort((a, b) => b.duration - a.duration);
  return slowest && { name: slowest.name, seconds: Math.round(slowest.duration / 1000) };
}

export const groupName = ({ type, object }: Pick<GroupRecord, "type" | "object">): string =>
  type === "control-plane" ? "the control plane" : (parseDisplayName(object)?.name ?? object);

export interface BlockedDrain {
  at: number;
  /** What Cluster API said was left on the Node. */
  by?: string;
}

/** What the database knows and the queries need, by `clusterKey`. It covers every tenant. */
export interface UpgradeHistory {
  /** Each cluster's latest upgrade, under way or ended. */
  latest: ReadonlyMap<string, UpgradeRecord>;
  /** Each cluster's upgrade before that. */
  previous: ReadonlyMap<string, UpgradeRecord>;
  /** Each cluster's last blocked drain. Absent without a database. */
  drains?: ReadonlyMap<string, BlockedDrain> | "unreadable";
}

export const NO_UPGRADE_HISTORY: UpgradeHistory = { latest: new Map(), previous: new Map() };
