// Whether people can use a cluster, which is another question than whether it is stuck.
import { isFalse } from "@/lib/kube/conditions";
import { minutes } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import type { ControlPlane } from "../model/control-plane";
import type { Machine } from "../model/machine";
import type { MachineGroup } from "../model/machine-group";
import { conditionTypes } from "../providers";
import { connectionOf } from "./connection";
import { healthOf } from "./health";

/** `short`: no Node has failed, but fewer replicas are ready than desired. `absent`: not up yet, or being deleted. */
export type ServiceLevel = "down" | "impaired" | "short" | "full" | "absent";

const STARTS_WITHIN = minutes(15);

const hasLostNode = ({ node, isDeleting }: Machine): boolean =>
  !isDeleting && (node.state === "unhealthy" || node.state === "missing");

/** A Node is NotReady for a moment after it joins, which must not count as a failed Node. */
const isStarting = (machine: Machine): boolean =>
  machine.node.state === "unhealthy" && (machine.node.since ?? Infinity) - (machine.lastProgress ?? 0) < STARTS_WITHIN;

const serves = (machine: Machine): boolean =>
  machine.nodeName !== undefined &&
  !hasLostNode(machine) &&
  !machine.isDeleting &&
  !machine.conditionsOf(...conditionTypes("serving")).some(isFalse);

function controlPlaneLevel(controlPlane: ControlPlane): ServiceLevel {
  const { desired, machines } = controlPlane;
  if (desired === undefined || machines.length === 0)
    return healthOf(controlPlane).state === "unready" ? "impaired" : "full";
  const serving = machines.filter(serves).length;
  // A control plane that is still growing needs a quorum of those that have joined, not of those to come.
  const voters = Math.min(desired, machines.filter((machine) => machine.nodeName && !isStarting(machine)).length);
  if (serving <= voters / 2) return "down";
  if (serving >= desired) return "full";
  return serving < voters && !machines.some(({ isDeleting }) => isDeleting) ? "impaired" : "short";
}

function workerLevel(groups: MachineGroup[]): ServiceLevel {
  const wanted = groups.filter(({ desired = 0 }) => desired > 0);
  const hasLoss = wanted.some(({ machines }) =>
    machines.some((machine) => hasLostNode(machine) && !isStarting(machine)),
  );
  if (hasLoss) return wanted.every(({ ready }) => ready === 0) ? "down" : "impaired";
  return wanted.some(({ ready, desired = 0 }) => ready < desired) ? "short" : "full";
}

const WORST_FIRST: ServiceLevel[] = ["down", "impaired", "short", "full"];

export function serviceLevelOf(cluster: Cluster): ServiceLevel {
  if (!cluster.isInitialized || cluster.isDeleting) return "absent";
  if (connectionOf(cluster).state === "down" || cluster.conditionsOf("ControlPlaneAvailable").some(isFalse))
    return "down";
  const controlPlane = cluster.controlPlane?.target;
  const parts = [controlPlane && controlPlaneLevel(controlPlane), workerLevel(cluster.workerGroups)];
  return WORST_FIRST.find((level) => parts.includes(level)) ?? "full";
}
