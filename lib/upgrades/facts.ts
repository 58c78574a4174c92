// How far a cluster's groups are from the version that they should run, as far as its objects tell.
import type { ClusterId } from "@/lib/api/clusters";
import type { UpgradeGroup } from "@/lib/api/rollouts";
import { KUBELET_SKEW } from "@/lib/capi/analysis/preflight";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import type { Machine } from "@/lib/capi/model/machine";
import { MachineSet, type MachineGroup } from "@/lib/capi/model/machine-group";
import { pauseOf } from "@/lib/capi/model/pause";
import { readCluster } from "@/lib/capi/model/read-cluster";
import type { Resource } from "@/lib/capi/model/resource";
import {
  deferralOf,
  followsTopology,
  groupsOf,
  hasReached,
  isLifecycleHook,
  laggingVersionsOf,
  rollingLimitsOf,
  rollingSinceOf,
  topologyOf,
  topologyWaitsOf,
  typeOf,
  versionsOtherThan,
} from "@/lib/capi/model/rollout";
import { ANNOTATION } from "@/lib/capi/names";
import { differ, minorOf } from "@/lib/capi/versions";
import type { ClusterFacts } from "@/lib/diagnosis/cluster-facts";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { isFalse, timesOf } from "@/lib/kube/conditions";
import { numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { displayName } from "@/lib/kube/identity";
import { annotationOf, claimOn } from "@/lib/kube/object";
import { earliest, seconds } from "@/lib/kube/time";

/**
 * Computes a value from a cluster's model when it is first asked for, and again only after the cluster's rules have
 * run again. So `compute` must read nothing that the rules do not, and return no part of the model.
 * A caller that has already looked up the cluster's facts may pass them.
 */
export function perDiagnosis<Value>(
  compute: (cluster: Cluster, facts: ClusterFacts) => Value,
): (diagnosis: DiagnosisResults, id: ClusterId, facts?: ClusterFacts) => Value | undefined {
  const values = new WeakMap<ClusterFacts, Value | undefined>();
  return (diagnosis, id, facts = diagnosis.cluster(id)?.facts) => {
    if (!facts) return undefined;
    if (!values.has(facts)) {
      const reader = diagnosis.reader(id.managementCluster);
      const cluster = reader && readCluster(reader, id.namespace, id.name);
      values.set(facts, cluster && compute(cluster, facts));
    }
    return values.get(facts);
  };
}

export interface GroupFacts {
  object: string;
  type: UpgradeGroup["type"];
  /** The same for groups that a ClusterClass makes from one template. */
  classKey?: string;
  to: string;
  from: string[];
  /** The version in its spec: `to`, the one before, or a step of a chained upgrade. */
  version?: string;
  /** Whether its spec, or one of its Machines, has yet to reach `to`. */
  isBehind: boolean;
  /** The group has reached `to`, and all its Machines are ready. */
  isComplete: boolean;
  /** The group has the version of a step in its spec, and not yet on every Machine. */
  isRolling: boolean;
  /** How often it must replace its Machines after that: once, or more in a chained upgrade. */
  rollsAhead: number;
  /** 0 where no Machine can be seen. */
  desired: number;
  /** How many Machines it replaces at once. */
  parallel: number;
  minReady: number;
  /** When each Machine with the spec's version was begun, in order. */
  begun: number[];
  /** When each Machine with the version `to` became ready, in order. */
  readyAt: number[];
  /** How long each of its Machines took from its bootstrap data to being ready. */
  startups: number[];
  /** When its present rollout began, and when its last ended. */
  rollingSince?: number;
  restingSince?: number;
  /** Why it waits for a person. */
  heldBy?: string;
  claim?: Claim;
}

interface Claim {
  by: string;
  at?: number;
}

export interface UpgradeFacts {
  uid?: string;
  /** Set for a cluster with a topology. */
  topology?: { to: string; claim?: Claim; pendingSince?: number; isHeldByHook: boolean; concurrency: number };
  groups: GroupFacts[];
}

function claimOf({ object }: Resource): Claim | undefined {
  const claim = claimOn(object, "version");
  return claim && { by: claim.manager, at: timeAt(claim, "time") };
}

const sorted = (times: (number | undefined)[]): number[] =>
  times.filter((time) => time !== undefined).sort((a, b) => a - b);

const upgradedAt = (machine: Machine): number | undefined =>
  machine.inPlaceUpdate || machine.readyAt === undefined
    ? undefined
    : (machine.updatedInPlaceAt ?? machine.deliveredAt);

function startupOf(machine: Machine): number | undefined {
  const { deliveredAt = 0, bootstrappedAt = Infinity } = machine;
  return deliveredAt > bootstrappedAt ? deliveredAt - bootstrappedAt : undefined;
}

function holdOf(cluster: Cluster, group: MachineGroup, isPending: boolean): string | undefined {
  if (cluster.isPausedWhole || pauseOf(group) || (isPending && cluster.isPaused)) return "is paused";
  if (isPending && deferralOf(cluster, group)) return "is deferred";
  return group.replacesOnDelete ? "waits for its old Machines to be deleted" : undefined;
}

function classKeyOf(cluster: Cluster, group: MachineGroup): string | undefined {
  const { entry } = topologyOf(cluster, group);
  const ref = cluster.clusterClass?.ref;
  if (!ref || !followsTopology(cluster, group)) return undefined;
  return `${cluster.managementCluster} ${displayName(ref)} ${group.kind} ${textAt(entry, "class") ?? ""}`;
}

function groupFacts(cluster: Cluster, group: MachineGroup): GroupFacts[] {
  const { version, machines, object } = group;
  const to = followsTopology(cluster, group) ? cluster.topologyVersion : version;
  if (to === undefined || group instanceof MachineSet) return [];
  const isControlPlane = group instanceof ControlPlane;
  const lagging = laggingVersionsOf(group);
  const from = versionsOtherThan(to, [...lagging, version, ...machines.map((it) => it.version)]);
  const current = machines.filter((machine) => !machine.isDeleting && hasReached(machine, version));
  const isPending = differ(version, to);
  const readyAt = isPending ? [] : sorted(current.map(upgradedAt));
  const desired = machines.length > 0 ? (group.desired ?? machines.length) : 0;
  const { surge, unavailable } = rollingLimitsOf(group);
  // A chained upgrade takes the control plane through every minor version, and the workers only as the skew demands.
  const minors = (minorOf(to) ?? 0) - (minorOf(version) ?? 0);
  return [
    {
      object: displayName(group),
      type: typeOf(group),
      classKey: classKeyOf(cluster, group),
      to,
      from,
      version,
      isBehind: from.length > 0,
      isComplete: from.length === 0 && readyAt.length >= desired,
      isRolling: lagging.length > 0 || machines.some((machine) => differ(machine.version, version)),
      rollsAhead: isPending ? Math.max(1, Math.ceil(minors / (isControlPlane ? 1 : KUBELET_SKEW))) : 0,
      desired,
      parallel: Math.max(1, Math.min(desired, surge + unavailable)),
      minReady: seconds(
        numberAt(object, "spec.template.spec.minReadySeconds") ?? numberAt(object, "spec.minReadySeconds") ?? 0,
      ),
      begun: sorted(current.map((machine) => machine.updatedInPlaceAt ?? machine.createdAt)),
      readyAt,
      startups: sorted(machines.map(startupOf)),
      rollingSince: rollingSinceOf(group),
      restingSince: group.conditionsOf("RollingOut").find(isFalse)?.since,
      heldBy: holdOf(cluster, group, isPending),
      claim: claimOf(group),
    },
  ];
}

export const upgradeFactsOf = perDiagnosis((cluster): UpgradeFacts => {
  const { topologyVersion: to, object } = cluster;
  const pending = topologyWaitsOf(cluster);
  const topology = to && {
    to,
    claim: claimOf(cluster),
    pendingSince: earliest(timesOf(pending)),
    isHeldByHook: pending.some(isLifecycleHook),
    concurrency: Math.max(1, Number(annotationOf(object, ANNOTATION.upgradeConcurrency)) || 1),
  };
  const groups = cluster.isDeleting ? [] : groupsOf(cluster).flatMap((group) => groupFacts(cluster, group));
  return { uid: object.metadata.uid, topology: topology || undefined, groups };
});

/**
 * A group's pace is the time that it takes to replace one Machine, without `minReadySeconds`.
 * A group that replaces n Machines at once begins each when the nth before it is through. So the gap between those two
 * covers all of a replacement: the new server, its Node, the drain and the deletion. `endedAt` closes the last gap.
 * If the group has stalled, the longest gap is the stall.
 */
export function paceSamples(
  { begun, parallel, desired, minReady }: GroupFacts,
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
