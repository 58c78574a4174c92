// The one model of a rollout, as plain data. The list of rollouts puts it into words, and an upgrade's record, its
// estimate and its wave follow it over time.
import { isFalse, timesOf } from "@/lib/kube/conditions";
import { numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { displayName } from "@/lib/kube/identity";
import { annotationOf, claimOn } from "@/lib/kube/object";
import { earliest, latest, seconds } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { ControlPlane } from "../model/control-plane";
import type { Machine } from "../model/machine";
import { MachineSet, type MachineGroup } from "../model/machine-group";
import { pauseOf } from "../model/pause";
import type { Resource } from "../model/resource";
import {
  awaitsVersion,
  deferralOf,
  followsTopology,
  groupsOf,
  hasReached,
  isDeferred,
  isLifecycleHook,
  laggingVersionsOf,
  providerUpdates,
  rollingLimitsOf,
  targetOf,
  topologyOf,
  topologyWaitsOf,
  typeOf,
  versionsOtherThan,
} from "../model/rollout";
import { ANNOTATION } from "../names";
import { differ, minorOf } from "../versions";
import { KUBELET_SKEW } from "./preflight";

/** The field manager that set the version, and when. */
function claimOf({ object }: Resource): { by: string; at?: number } | undefined {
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

export type Hold = "cluster-paused" | "group-paused" | "topology-paused" | "deferred" | "on-delete";

function holdOf(cluster: Cluster, group: MachineGroup): Hold | undefined {
  if (cluster.isPausedWhole) return "cluster-paused";
  if (pauseOf(group)) return "group-paused";
  if (awaitsVersion(cluster, group) && cluster.isPaused) return "topology-paused";
  if (awaitsVersion(cluster, group) && deferralOf(cluster, group)) return "deferred";
  return group.replacesOnDelete ? "on-delete" : undefined;
}

function classKeyOf(cluster: Cluster, group: MachineGroup): string | undefined {
  const { entry } = topologyOf(cluster, group);
  const ref = cluster.clusterClass?.ref;
  if (!ref || !followsTopology(cluster, group)) return undefined;
  return `${cluster.managementCluster} ${displayName(ref)} ${group.kind} ${textAt(entry, "class") ?? ""}`;
}

export function groupRolloutOf(cluster: Cluster, group: MachineGroup) {
  const { version, machines, object } = group;
  const to = targetOf(cluster, group);
  const isPending = awaitsVersion(cluster, group);
  const lagging = laggingVersionsOf(group);
  const from = versionsOtherThan(to, [...lagging, version, ...machines.map((it) => it.version)]);
  const current = machines.filter((machine) => !machine.isDeleting && hasReached(machine, version));
  const readyAt = isPending ? [] : sorted(current.map(upgradedAt));
  const desired = machines.length > 0 ? (group.desired ?? machines.length) : 0;
  const { surge, unavailable } = rollingLimitsOf(group);
  // A chained upgrade takes the control plane through every minor version, and the workers only as the skew demands.
  const minors = (minorOf(to) ?? 0) - (minorOf(version) ?? 0);
  const minorsPerRoll = group instanceof ControlPlane ? 1 : KUBELET_SKEW;
  return {
    object: displayName(group),
    type: typeOf(group),
    /** The same for groups that a ClusterClass makes from one template. */
    classKey: classKeyOf(cluster, group),
    to,
    from,
    /** The version in the group's spec: `to`, the one before, or a step of a chained upgrade. */
    version,
    /** Whether the group's spec, or one of its Machines, has yet to reach `to`. */
    isBehind: from.length > 0,
    /** The group has reached `to`, and all its Machines are ready. */
    isComplete: from.length === 0 && readyAt.length >= desired,
    /** The group has the version of a step in its spec, and not yet on every Machine. */
    isRolling: lagging.length > 0 || machines.some((machine) => differ(machine.version, version)),
    /** How often the group must replace its Machines after that: once, or more in a chained upgrade. */
    rollsAhead: isPending ? Math.max(1, Math.ceil(minors / minorsPerRoll)) : 0,
    /** The group's size, or 0 where no Machine can be seen. */
    desired,
    /** How many Machines the group replaces at once. */
    parallel: Math.max(1, Math.min(desired, surge + unavailable)),
    minReady: seconds(
      numberAt(object, "spec.template.spec.minReadySeconds") ?? numberAt(object, "spec.minReadySeconds") ?? 0,
    ),
    /** When each Machine with the spec's version was begun, in order. */
    begun: sorted(current.map((machine) => machine.updatedInPlaceAt ?? machine.createdAt)),
    /** When each Machine with the version `to` became ready, in order. */
    readyAt,
    /** How long each Machine took from its bootstrap data to being ready. */
    startups: sorted(machines.map(startupOf)),
    /** When the group's present rollout began, and when its last ended. */
    rollingSince: group.rolloutSince ?? earliest(timesOf(providerUpdates(group))),
    restingSince: group.conditionsOf("RollingOut").find(isFalse)?.since,
    /** Why the group waits for a person. */
    hold: holdOf(cluster, group),
    claim: claimOf(group),
  };
}

/** How far the topology controller is with giving each group its version. Undefined without a topology. */
export function topologyRolloutOf(cluster: Cluster) {
  const { topologyVersion: to, object } = cluster;
  if (!to) return undefined;
  const waits = topologyWaitsOf(cluster);
  return {
    to,
    claim: claimOf(cluster),
    /** When the controller began to wait, and when it last gave another reason. */
    pendingSince: earliest(timesOf(waits)),
    changedAt: latest(timesOf(waits)),
    isHeldByHook: waits.some(isLifecycleHook),
    isDeferred: waits.some(isDeferred),
    /** How many worker groups the topology upgrades at once. */
    concurrency: Math.max(1, Number(annotationOf(object, ANNOTATION.upgradeConcurrency)) || 1),
  };
}

export function clusterRolloutOf(cluster: Cluster) {
  const canBeUpgraded = (group: MachineGroup) =>
    !cluster.isDeleting && !(group instanceof MachineSet) && targetOf(cluster, group) !== undefined;
  return {
    uid: cluster.object.metadata.uid,
    topology: topologyRolloutOf(cluster),
    groups: groupsOf(cluster)
      .filter(canBeUpgraded)
      .map((group) => groupRolloutOf(cluster, group)),
  };
}

export type GroupRollout = ReturnType<typeof groupRolloutOf>;
export type TopologyRollout = NonNullable<ReturnType<typeof topologyRolloutOf>>;
export type ClusterRollout = ReturnType<typeof clusterRolloutOf>;
