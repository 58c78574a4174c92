// Steps on the way to a goal that several remedies share.
import type { Milestone } from "@/lib/api/actions";
import { healthOf } from "@/lib/capi/analysis/health";
import { stepOf } from "@/lib/capi/analysis/rollouts";
import { Machine } from "@/lib/capi/model/machine";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Resource } from "@/lib/capi/model/resource";
import { isTrue } from "@/lib/kube/conditions";
import { nameOf, refTo } from "@/lib/kube/identity";
import { minutes, seconds } from "@/lib/kube/time";
import type { Aftermath, Baseline } from "./remedy";

/** A drain, a new server and its Node together. */
export const REPLACEMENT_TAKES = minutes(20);

export const isReady = (machine: Machine): boolean =>
  machine.node.state === "healthy" && healthOf(machine).state === "ready";

export function baselineOf(target: Resource, plannedAt: number): Baseline {
  const group = target instanceof Machine ? target.ownerChain.findLast((it) => it instanceof MachineGroup) : undefined;
  const others = group?.machines.filter((machine) => machine !== target) ?? [];
  return {
    plannedAt,
    target: { ...refTo(target.object), uid: target.object.metadata.uid },
    group: group && { key: group.key, ready: others.filter(isReady).length },
    pausedBy: pauseOf(target)?.manager,
  };
}

/** `meanwhile` says what it waits for, and is shown until the step is done. */
export const milestone = (goal: string, done: boolean, meanwhile?: string | false): Milestone => ({
  description: done || !meanwhile ? goal : `${goal}. Now: ${meanwhile}`,
  done,
});

/** An object's timestamps have whole seconds. */
export const isNewerThan = ({ plannedAt }: Baseline, { createdAt = 0 }: Resource): boolean =>
  createdAt + seconds(1) > plannedAt;

export const machineDeleted = ({ target, baseline }: Aftermath): Milestone =>
  milestone(
    `${nameOf(baseline.target)} is deleted`,
    !target,
    target instanceof Machine && target.isDeleting && stepOf(target),
  );

/** A group that had a Machine to spare needs no new one. Otherwise one more must be ready than before. */
export function successorReady({ target, cluster, baseline }: Aftermath): Milestone[] {
  const group = cluster?.resources.find(({ key }) => key === baseline.group?.key);
  if (!(group instanceof MachineGroup)) return [milestone("A new Machine is ready", false, "Its group is gone")];
  const others = group.machines.filter((machine) => machine !== target && !machine.isDeleting);
  const [ready, readyBefore, { desired = 0 }] = [others.filter(isReady).length, baseline.group?.ready ?? 0, group];
  if (readyBefore >= desired) return [milestone(`${nameOf(group)} has all its Machines ready`, ready >= desired)];
  const successors = others.filter((machine) => isNewerThan(baseline, machine));
  const unready = successors.find((machine) => !isReady(machine));
  return [
    milestone(`${nameOf(group)} has made a new Machine`, successors.length > 0),
    milestone("The new Machine is ready", successors.some(isReady) && ready > readyBefore, unready && stepOf(unready)),
  ];
}

/** From Cluster API v1.9 on, a controller confirms a pause in a condition. */
export function pauseObserved({ target, baseline }: Aftermath, isPaused: boolean): Milestone[] {
  const [reported] = target?.conditionsOf("Paused") ?? [];
  const isSet = target !== undefined && (pauseOf(target) !== undefined) === isPaused;
  const seen =
    reported && milestone(`Its controller has ${isPaused ? "stopped" : "gone on"}`, isTrue(reported) === isPaused);
  return [
    milestone(`${nameOf(baseline.target)} is ${isPaused ? "paused" : "resumed"}`, isSet),
    ...(seen ? [seen] : []),
  ];
}
