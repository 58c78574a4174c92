// What a cluster has lost. Every severity in cluster scope follows from this, whichever rule found the fault.
import { count } from "@/lib/api/words";
import { isFalse, isNotTrue, timesOf } from "@/lib/kube/conditions";
import { timeAt } from "@/lib/kube/fields";
import { claimOn } from "@/lib/kube/object";
import { earliest, latest, minutes } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { ControlPlane } from "../model/control-plane";
import type { Machine } from "../model/machine";
import { MachineGroup, MachinePool } from "../model/machine-group";
import { isHealthCondition } from "../model/polarity";
import { perResource, type Resource } from "../model/resource";
import { COMPONENTS, conditionTypes } from "../providers";
import { differ } from "../versions";
import { connectionOf } from "./connection";
import { healthOf } from "./health";
import { missesHealthyNode } from "./removal";
import { hasBadNode, readyBy } from "./service-level";

export interface Impact {
  severity: "critical" | "warning";
  /** Such as "0 of 3 workers up". */
  words: string;
}

interface Capacity {
  group: MachineGroup;
  wanted: number;
  serving: number;
  /** Replicas that have served and no longer do. One that has never come up is not lost. */
  lost: number;
  /** Its Machines that do not serve. */
  down: Machine[];
}

/** How soon after its cause a group reports that it is short. */
const REPORT_LAG = minutes(1);

/** How long a control plane takes to ask for the next member, once the one before is ready. */
const NEXT_MEMBER = minutes(3);

/** Where Refloat has never seen a group whole: whether it has been short ever since it was created or enlarged. */
function isGrowing(cluster: Cluster, group: MachineGroup, down: readonly Machine[]): boolean {
  const short = [...group.conditionsOf("Available").filter(isNotTrue), ...group.scalingConditions];
  const unjoined = down
    .filter(({ isDeleting }) => !isDeleting)
    .map((it) => (hasLostNode(it) ? it.node.since : it.createdAt));
  const shortSince = earliest([...timesOf(short), ...unjoined]);
  if (shortSince === undefined || group.isRollingOut) return false;
  // A dump seldom says when a group was resized, and an outage must not be made of what may be a scale-up.
  const resizedAt = timeAt(claimOn(group.object, "replicas"), "time");
  if (resizedAt === undefined && !(group instanceof ControlPlane) && down.length < group.machines.length) return true;

  const steps = group instanceof ControlPlane ? group.machines.map(({ deliveredAt }) => deliveredAt) : [];
  const follows = (time: number | undefined, lag: number) => Math.abs(shortSince - (time ?? Infinity)) <= lag;
  return (
    shortSince <= (latest([group.createdAt, cluster.initializedAt]) ?? 0) + REPORT_LAG ||
    follows(resizedAt, REPORT_LAG) ||
    steps.some((step) => follows(step, NEXT_MEMBER))
  );
}

/** A Node is not Ready for a while after it joins, and one that has never been Ready has not served. */
const hasLostNode = (machine: Machine): boolean => hasBadNode(machine) && readyBy(machine) === undefined;

function works(machine: Machine): boolean {
  if (!machine.expectsNode) return machine.hasInfrastructure && !machine.isDeleting;
  const failing = machine.conditionsOf(...Object.keys(COMPONENTS), ...conditionTypes("serving")).filter(isFalse);
  // Until its drain has finished, a Machine that is being deleted still runs its Pods.
  const isDrained = machine.isDeleting && !["pre-drain-hook", "drain"].includes(machine.deletion?.stage ?? "");
  const hasNode = !isDrained && !["none", "unhealthy", "missing"].includes(machine.node.state);
  return hasNode && failing.every((condition) => missesHealthyNode(machine, condition));
}

function capacityOf(cluster: Cluster, group: MachineGroup): Capacity {
  const { machines, desired = 0, autoscalerMinimum = 0 } = group;
  const down = machines.filter((machine) => !works(machine));
  const serving = machines.length > 0 || !(group instanceof MachinePool) ? machines.length - down.length : group.ready;
  // A member whose Node is dead still counts for etcd's quorum, even beside its replacement.
  const voters = group instanceof ControlPlane ? serving + down.filter(hasLostNode).length : 0;
  const wanted = Math.max(desired, autoscalerMinimum, voters);
  const missing = Math.max(0, wanted - serving);
  const { served } = cluster.churn[group.key] ?? {};
  const isNew = missing > 0 && (desired < autoscalerMinimum ? desired > 0 : isGrowing(cluster, group, down));
  const gone = served === undefined ? (isNew ? 0 : missing) : served - serving;
  const lost = Math.min(missing, Math.max(gone, down.filter(hasLostNode).length));
  return { group, wanted, serving: Math.min(serving, wanted), lost, down };
}

const capacitiesOf = perResource((cluster: Cluster) => {
  const controlPlane = cluster.controlPlane?.target;
  const groups = cluster.workerGroups.filter(({ isDeleting }) => !isDeleting);
  const workers = groups.map((group) => capacityOf(cluster, group));
  const total = (field: "wanted" | "serving" | "lost") => workers.reduce((sum, it) => sum + it[field], 0);
  const members = controlPlane && !controlPlane.isManaged ? capacityOf(cluster, controlPlane) : undefined;
  // Each object that lacks something, with those above it, by the capacity that it lacks it from.
  const short = new Map<Resource, Capacity[]>();
  for (const capacity of [members ?? [], workers].flat().filter(({ wanted, serving }) => serving < wanted)) {
    const { group, down } = capacity;
    for (const it of new Set([
      group,
      ...group.children.filter((child) => child instanceof MachineGroup),
      ...down,
      cluster,
    ]))
      short.set(it, [...(short.get(it) ?? []), capacity]);
  }
  return { members, short, workers: { wanted: total("wanted"), serving: total("serving"), lost: total("lost") } };
});

/** A provider may report on its control plane only as a whole, as a hosted one must. */
function isFailingAsWhole(controlPlane: ControlPlane): boolean {
  if (controlPlane.isManaged) return healthOf(controlPlane).state === "unready";
  const isChanging = controlPlane.machines.some((machine) => !works(machine));
  return !isChanging && controlPlane.conditions.some((it) => isFalse(it) && isHealthCondition(it));
}

/** Computed once, because each of a group's Machines may have a fault that asks. */
const upgradingGroupsOf = perResource(({ groups, topologyVersion }: Cluster) =>
  groups.filter(({ machines, version }) =>
    machines.some((machine) => differ(machine.version, version) || differ(machine.version, topologyVersion)),
  ),
);

function stuckWorkOf(cluster: Cluster, blocked: readonly Resource[]): string | undefined {
  const owners = new Set(blocked.flatMap(({ ownerChain }) => ownerChain));
  const isWhole = blocked.includes(cluster);
  const groups = cluster.groups.filter((it) => isWhole || owners.has(it));
  if (groups.some((group) => upgradingGroupsOf(cluster).includes(group))) return "its upgrade is stuck";
  return groups.some(({ isRollingOut }) => isRollingOut) ? "its rollout is stuck" : undefined;
}

/** A fault answers for the losses within what it blocks. `stopsRepair`: no lost Machine could be replaced. */
export function impactOf(cluster: Cluster, blocked: readonly Resource[], stopsRepair = false): Impact {
  const critical = (words: string): Impact => ({ severity: "critical", words });
  const warning = (words: string): Impact => ({ severity: "warning", words });
  if (cluster.isDeleting) return warning("its deletion is stuck");
  if (!cluster.isInitialized) return warning("its creation is stuck");
  if (blocked.includes(cluster) && connectionOf(cluster).state === "down") return critical("API server unreachable");

  const { members, workers, short } = capacitiesOf(cluster);
  const affected = blocked.flatMap((resource) => short.get(resource) ?? []);
  const ofMembers = members && `${members.serving} of ${members.wanted} control plane Machines up`;
  const ofWorkers = `${workers.serving} of ${count(workers.wanted, "worker")} up`;
  if (ofMembers && affected.includes(members) && members.lost > 0) return critical(ofMembers);
  const controlPlane = cluster.controlPlane?.target;
  if (controlPlane && blocked.includes(controlPlane) && isFailingAsWhole(controlPlane))
    return critical("control plane unhealthy");
  const ownWorkers = affected.filter((capacity) => capacity !== members);
  if (ownWorkers.some(({ lost }) => lost > 0) && workers.lost >= workers.serving) return critical(ofWorkers);
  // Another fault may have taken what this one has left.
  const serves = !members?.lost && !workers.lost && connectionOf(cluster).state !== "down";
  const besides = (words: string | undefined) => [serves && "serving", words].filter(Boolean).join("; ");
  if (stopsRepair) return critical(besides("no Machine can be replaced"));
  if (ownWorkers.length > 0) return warning(ofWorkers);
  return warning((affected.length > 0 && ofMembers) || besides(stuckWorkOf(cluster, blocked)));
}
