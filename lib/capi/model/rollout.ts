// What a cluster's objects say about the versions of its groups, and about how each group rolls out.
import { ANNOTATION, LABEL } from "@/lib/capi/names";
import { differ, isBehind } from "@/lib/capi/versions";
import { isNotTrue, isTrue, type Condition } from "@/lib/kube/conditions";
import { fieldsAt, listAt, textAt, valueAt } from "@/lib/kube/fields";
import { hasLabel, labelOf } from "@/lib/kube/object";
import type { Cluster } from "./cluster";
import { ControlPlane } from "./control-plane";
import type { Machine } from "./machine";
import { MachinePool, type MachineGroup } from "./machine-group";

/** A cluster's groups, the control plane first. A MachineSet that stands alone never replaces its Machines, but is listed. */
export const groupsOf = (cluster: Cluster): MachineGroup[] => cluster.groups.filter(({ isDeleting }) => !isDeleting);

/** The version that a cluster's spec asks for. */
export const wantedVersion = (cluster: Cluster): string | undefined =>
  cluster.topologyVersion ?? cluster.controlPlane?.target?.version;

export const typeOf = (group: MachineGroup): "control-plane" | "pool" | "deployment" =>
  group instanceof ControlPlane ? "control-plane" : group instanceof MachinePool ? "pool" : "deployment";

/** Whether a Machine asks for this version, and its kubelet does not still run an older one. */
export const hasReached = (machine: Machine, version: string | undefined): boolean =>
  !differ(machine.version, version) && !isBehind(machine.runningVersion, version);

/** The versions in the status of a pool or a managed control plane, the oldest first. */
export function reportedVersionsOf(group: MachineGroup): string[] {
  if (group instanceof MachinePool) return group.nodeVersions;
  return group instanceof ControlPlane && group.isManaged && group.runningVersion ? [group.runningVersion] : [];
}

/** The versions of a group's kubelets, and those in its status. */
export const runningVersionsOf = (group: MachineGroup): string[] => [
  ...new Set([...group.machines.flatMap(({ runningVersion }) => runningVersion ?? []), ...reportedVersionsOf(group)]),
];

export const versionsOtherThan = (target: string | undefined, versions: (string | undefined)[]): string[] => [
  ...new Set(versions.flatMap((version) => (version && differ(version, target) ? [version] : []))),
];

/** The conditions that report an update where there are no Machines, as in a pool or a managed control plane. */
export function providerUpdates(group: MachineGroup): Condition[] {
  if (group instanceof ControlPlane) return group.updateConditions;
  return [group, ...(group instanceof MachinePool && group.infrastructure?.target ? [group.infrastructure.target] : [])]
    .flatMap(({ conditions }) => conditions)
    .filter((condition) => isTrue(condition) && /(Updating|Upgrading)$/.test(condition.type));
}

/** Why the topology controller has not yet given every group its version. */
export const topologyWaitsOf = (cluster: Cluster): Condition[] =>
  cluster.conditionsOf("TopologyReconciled").filter(isNotTrue);

// In v1.13 these two share the reason ClusterUpgrading, and only the message tells them apart.
export const isLifecycleHook = ({ reason, message = "" }: Condition): boolean =>
  reason === "LifecycleHookBlocking" || /hooks? (are|is) blocking/.test(message);

export const isDeferred = ({ reason = "", message = "" }: Condition): boolean =>
  /deferred|hold-upgrade/i.test(`${reason} ${message}`);

/** The versions that a group runs and that are older than its spec. A cloud may run a newer patch than it was asked for. */
export const laggingVersionsOf = (group: MachineGroup): string[] =>
  runningVersionsOf(group).filter((version) => isBehind(version, group.version));

/** Whether a group gets its version from the Cluster's topology. */
export const followsTopology = (cluster: Cluster, group: MachineGroup): boolean =>
  cluster.topologyVersion !== undefined &&
  (group instanceof ControlPlane || hasLabel(group.object, LABEL.topologyOwned));

/** The version that a group should end at: its topology's, or else the one in its own spec. */
export const targetOf = (cluster: Cluster, group: MachineGroup): string | undefined =>
  followsTopology(cluster, group) ? cluster.topologyVersion : group.version;

/** Whether the topology has yet to put its version into the group's spec. */
export const awaitsVersion = (cluster: Cluster, group: MachineGroup): boolean =>
  differ(group.version, targetOf(cluster, group));

/** A group's entry in the Cluster's topology, and the entries of its kind that come before it. */
export function topologyOf(cluster: Cluster, group: MachineGroup): { entry?: unknown; before: unknown[] } {
  if (group instanceof ControlPlane)
    return { entry: valueAt(cluster.object, "spec.topology.controlPlane"), before: [] };
  const isPool = group instanceof MachinePool;
  const name = labelOf(group.object, isPool ? LABEL.topologyPoolName : LABEL.topologyDeploymentName);
  const entries = listAt(cluster.object, `spec.topology.workers.${isPool ? "machinePools" : "machineDeployments"}`);
  const index = entries.findIndex((entry) => textAt(entry, "name") === name);
  return index < 0 ? { before: [] } : { entry: entries[index], before: entries.slice(0, index) };
}

/** The annotation in the topology that keeps a group at its version. One that holds the sequence holds later groups too. */
export function deferralOf(cluster: Cluster, group: MachineGroup): string | undefined {
  if (group instanceof ControlPlane) return undefined;
  const { entry, before } = topologyOf(cluster, group);
  const has = (key: string) => (holder: unknown) => key in (fieldsAt(holder, "metadata.annotations") ?? {});
  if (has(ANNOTATION.deferUpgrade)(entry)) return ANNOTATION.deferUpgrade;
  return [...before, entry].some(has(ANNOTATION.holdUpgradeSequence)) ? ANNOTATION.holdUpgradeSequence : undefined;
}

function scaled(value: unknown, total: number, round: (share: number) => number): number | undefined {
  if (typeof value === "number") return value;
  const amount = typeof value === "string" ? parseInt(value, 10) : NaN;
  if (Number.isNaN(amount)) return undefined;
  return String(value).endsWith("%") ? round((amount * total) / 100) : amount;
}

/** How many Machines a group may have beyond its size during a rollout, and how many it may lack. */
export function rollingLimitsOf({ object, desired = 0 }: MachineGroup): { surge: number; unavailable: number } {
  const limits = ["rollout.strategy", "strategy", "rolloutStrategy"]
    .map((strategy) => fieldsAt(object, `spec.${strategy}.rollingUpdate`))
    .find(Boolean);
  const surge = Math.min(desired, scaled(limits?.maxSurge, desired, Math.ceil) ?? 1);
  const unavailable = scaled(limits?.maxUnavailable, desired, Math.floor) ?? 0;
  // With neither, a rollout could never move, so Cluster API lets one go first.
  return { surge, unavailable: surge === 0 ? Math.max(1, unavailable) : unavailable };
}
