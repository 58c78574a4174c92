// Whether people can use a cluster, which is another question than whether it is stuck.
import { isFalse, isTrue } from "@/lib/kube/conditions";
import { timeAt } from "@/lib/kube/fields";
import { earliest, minutes } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import type { ControlPlane } from "../model/control-plane";
import type { Machine } from "../model/machine";
import type { MachineGroup } from "../model/machine-group";
import { conditionTypes } from "../providers";
import { connectionOf } from "./connection";
import { healthOf } from "./health";

/** `short`: no Node has failed, but fewer replicas are ready than desired. `absent`: not up yet, or being deleted. */
export type ServiceLevel = "down" | "impaired" | "short" | "full" | "absent";

export interface Service {
  level: ServiceLevel;
  /** The level from the moment that a Node which is still starting has taken too long. */
  later?: { from: number; level: ServiceLevel };
}

/** A Node that turns NotReady longer than this after its server came up had joined before. */
const JOINS_WITHIN = minutes(15);
/** How long a Node may be NotReady after it joins, as while its network plugin starts. */
const READY_WITHIN = minutes(5);

export const hasBadNode = ({ node, isDeleting }: Machine): boolean =>
  !isDeleting && (node.state === "unhealthy" || node.state === "missing");

/** A new Machine is unavailable from before it runs, so a later transition means that it was available in between. */
export function wasAvailable(machine: Machine): boolean {
  const phaseChangedAt = timeAt(machine.object, "status.lastUpdated") ?? Infinity;
  return machine
    .conditionsOf("Available")
    .some((it) => isTrue(it) || (isFalse(it) && (it.since ?? 0) > phaseChangedAt));
}

/** A Node is NotReady for a moment after it joins, which does not count as a failure until this time. */
export function readyBy(machine: Machine): number | undefined {
  const { state, since } = machine.node;
  if (state !== "unhealthy" || since === undefined || wasAvailable(machine)) return undefined;
  return since - (machine.lastProgress ?? 0) < JOINS_WITHIN ? since + READY_WITHIN : undefined;
}

const serves = (machine: Machine): boolean =>
  machine.nodeName !== undefined &&
  !hasBadNode(machine) &&
  !machine.isDeleting &&
  !machine.conditionsOf(...conditionTypes("serving")).some(isFalse);

function controlPlaneLevel(controlPlane: ControlPlane, starting: ReadonlySet<Machine>): ServiceLevel {
  const { desired, machines } = controlPlane;
  if (desired === undefined || !machines.some(({ expectsNode }) => expectsNode))
    return healthOf(controlPlane).state === "unready" ? "impaired" : "full";
  const serving = machines.filter(serves).length;
  // A control plane that is still growing needs a quorum of those that have joined, not of those to come.
  const voters = Math.min(desired, machines.filter((machine) => machine.nodeName && !starting.has(machine)).length);
  if (serving <= voters / 2) return "down";
  if (serving >= desired) return "full";
  return serving < voters && !machines.some(({ isDeleting }) => isDeleting) ? "impaired" : "short";
}

function workerLevel(groups: MachineGroup[], starting: ReadonlySet<Machine>): ServiceLevel {
  const wanted = groups.filter(({ desired = 0 }) => desired > 0);
  const hasLoss = wanted.some(({ machines }) =>
    machines.some((machine) => hasBadNode(machine) && !starting.has(machine)),
  );
  if (hasLoss) return wanted.every(({ ready }) => ready === 0) ? "down" : "impaired";
  return wanted.some(({ ready, desired = 0 }) => ready < desired) ? "short" : "full";
}

const WORST_FIRST: ServiceLevel[] = ["down", "impaired", "short", "full"];

function levelOf(cluster: Cluster, starting: ReadonlySet<Machine>): ServiceLevel {
  if (!cluster.isInitialized || cluster.isDeleting) return "absent";
  if (connectionOf(cluster).state === "down" || cluster.conditionsOf("ControlPlaneAvailable").some(isFalse))
    return "down";
  const controlPlane = cluster.controlPlane?.target;
  const parts = [
    controlPlane && controlPlaneLevel(controlPlane, starting),
    workerLevel(cluster.workerGroups, starting),
  ];
  return WORST_FIRST.find((level) => parts.includes(level)) ?? "full";
}

export function serviceOf(cluster: Cluster): Service {
  const starting = cluster.machines.filter((machine) => readyBy(machine) !== undefined);
  const from = earliest(starting.map(readyBy));
  return {
    level: levelOf(cluster, new Set(starting)),
    later: from === undefined ? undefined : { from, level: levelOf(cluster, new Set()) },
  };
}

export const serviceLevelAt = ({ level, later }: Service, now: number): ServiceLevel =>
  later && now >= later.from ? later.level : level;
