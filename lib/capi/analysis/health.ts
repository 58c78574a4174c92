// An object's health according to its own status. Used by the object tree, a cluster's state and the catch-all rule.
import { isFalse, isNotTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { earliest, latest } from "@/lib/kube/time";
import { Cluster } from "../model/cluster";
import { ControlPlane } from "../model/control-plane";
import { Machine } from "../model/machine";
import { MachineGroup } from "../model/machine-group";
import { isHealthCondition, isNormal } from "../model/polarity";
import { perResource, type Resource } from "../model/resource";
import { conditionTypes } from "../providers";

export interface Health {
  /** `changing`: provisioning, scaling, rolling out or deleting. `silent`: it has no status, and none is expected. */
  state: "ready" | "changing" | "unready" | "silent";
  /** A word or two. */
  label: string;
  since?: number;
  conditions: Condition[];
}

const SUMMARIES = ["Available", "Ready"];

const ACTIVITIES = ["RollingOut", "ScalingUp", "ScalingDown", "Remediating", "Paused"];

const health = (state: Health["state"], label: string, conditions: Condition[], since?: number): Health => ({
  state,
  label,
  conditions,
  since: since ?? (state === "ready" ? latest : earliest)(timesOf(conditions)),
});

function fromConditions(resource: Resource, types: string[], readyLabel = "Ready"): Health | undefined {
  const all = resource.conditions.filter((it) => types.includes(it.type) || (isFalse(it) && isHealthCondition(it)));
  const failing = all.filter((it) => isNotTrue(it) && !isNormal(it));
  if (failing.length > 0) return health("unready", failing.some(isFalse) ? "Not ready" : "Unknown", failing);
  return all.length > 0 ? health("ready", readyLabel, all) : undefined;
}

function machineHealth(machine: Machine, members: readonly string[]): Health {
  const { node, inPlaceUpdate } = machine;
  if (!machine.expectsNode && machine.hasInfrastructure) {
    const failing = machine.conditionsOf("InfrastructureReady", ...members).filter(isFalse);
    return failing.length > 0
      ? health("unready", "Not ready", failing)
      : health("ready", "Running", [], machine.readyAt);
  }
  // Machine Ready ignores the Node in the v1beta1 family.
  if (node.state === "missing") return health("unready", "No Node", node.conditions, node.since);
  if (node.state === "unhealthy") return health("unready", "Node unhealthy", node.conditions);
  if (node.state === "none") {
    const waiting = machine
      .conditionsOf("BootstrapReady", "BootstrapConfigReady", "InfrastructureReady")
      .filter(isNotTrue);
    return health(
      "changing",
      machine.providerId ? "Joining" : "Provisioning",
      [...waiting, ...node.conditions],
      machine.lastProgress,
    );
  }
  if (inPlaceUpdate) return health("changing", "Updating", [inPlaceUpdate]);
  return fromConditions(machine, ["Ready", "NodeHealthy", ...members]) ?? health("ready", "Ready", []);
}

function groupHealth(group: MachineGroup): Health {
  const { desired, ready, replicas } = group;
  const own = group instanceof ControlPlane ? conditionTypes("controlPlane") : [];
  const reported = fromConditions(group, [...SUMMARIES, ...own]);
  const provisioned = group.isProvisioned
    ? health("ready", "Ready", [])
    : health("changing", "Provisioning", [], group.createdAt);
  if (group instanceof ControlPlane && group.isUpdating && reported?.state !== "unready")
    return health("changing", "Updating", group.updateConditions);
  if (desired === undefined) return reported ?? provisioned;

  const label = `${ready} of ${desired}`;
  const moving = [...(group.isRolloutHeld ? [] : group.rolloutConditions), ...group.scalingConditions];
  if (reported?.state === "unready" && ready < desired) return { ...reported, label };
  if ((group.isRollingOut && !group.isRolloutHeld) || replicas !== desired) return health("changing", label, moving);
  if (reported?.state === "unready") return reported;
  return ready < desired ? health("unready", label, []) : health("ready", label, reported?.conditions ?? []);
}

export const healthOf = perResource((resource): Health => {
  if (resource.isDeleting) {
    const conditions = resource instanceof Machine ? resource.deletion?.conditions : resource.conditionsOf("Deleting");
    return health("changing", "Deleting", conditions ?? [], resource.deletingSince);
  }
  if (resource instanceof Machine) {
    return machineHealth(resource, resource.parent instanceof ControlPlane ? resource.parent.memberHealthTypes : []);
  }
  if (resource instanceof MachineGroup) return groupHealth(resource);
  if (resource instanceof Cluster && resource.isPartial) return health("silent", "Not in the dump", []);
  const reported = fromConditions(resource, SUMMARIES);
  if (reported) return reported;
  const provisioned =
    resource instanceof Cluster ? resource.hasInfrastructure && resource.isInitialized : resource.isProvisioned;
  if (provisioned === undefined) return health("silent", resource.object.status ? "Present" : "No status", []);
  return provisioned ? health("ready", "Ready", []) : health("changing", "Provisioning", [], resource.createdAt);
});

/** For a healthy cluster: the last time that one of its parts became ready, or stopped changing. */
export function settledSince(cluster: Cluster): number | undefined {
  const groups = [cluster, ...cluster.resources.filter((resource) => resource instanceof MachineGroup)];
  return latest([
    ...groups.flatMap((group) => timesOf(group.conditionsOf(...SUMMARIES, ...ACTIVITIES))),
    ...cluster.machines.map(({ readyAt }) => readyAt),
  ]);
}

export const isSettled = ({ state }: Health): boolean => state === "ready" || state === "silent";
