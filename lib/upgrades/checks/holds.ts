// What someone has set on purpose, and an upgrade will wait for.
import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MachineSet, type MachineGroup } from "@/lib/capi/model/machine-group";
import { pauseOf } from "@/lib/capi/model/pause";
import { deferralOf, groupsOf, topologyOf } from "@/lib/capi/model/rollout";
import { ANNOTATION, MACHINE_HEALTH_CHECK } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { listAt, textAt } from "@/lib/kube/fields";
import { groupById } from "@/lib/kube/group-by";
import { nameOf, sameKind } from "@/lib/kube/identity";
import { annotationOf } from "@/lib/kube/object";
import { failure, warning, type Obstacle } from "./check";

export function pauses(cluster: Cluster): Obstacle[] {
  // A paused health check stops remediation, and no rollout.
  const parts = cluster.resources.filter((resource) => !sameKind(resource, MACHINE_HEALTH_CHECK));
  return parts.flatMap((resource) => {
    const pause = pauseOf(resource);
    return pause ? failure(`${nameOf(resource)} is paused${pause.manager ? ` by ${pause.manager}` : ""}`) : [];
  });
}

function machineHooks(cluster: Cluster): Obstacle[] {
  const controlPlane = cluster.controlPlane?.target;
  const own = [controlPlane?.membership?.cleanupHook, ...((controlPlane && providerOf(controlPlane).ownHooks) ?? [])];
  const held = cluster.machines.flatMap((machine) =>
    machine.hooks.filter((hook) => !(machine.isControlPlane && own.includes(hook))).map((hook) => ({ hook, machine })),
  );
  return [...groupById(held, ({ hook }) => hook)].map(([hook, holders]) => {
    const owner = annotationOf(holders[0].machine.object, hook);
    const names = listNames(
      holders.map(({ machine }) => machine.name),
      2,
    );
    return warning(`${names} cannot be deleted until ${owner || "its owner"} removes the hook ${hook}`);
  });
}

/** Nothing shows whether a hook's owner still runs, so a hook is a warning. */
export function hooks(cluster: Cluster): Obstacle[] {
  const annotations = cluster.topologyVersion ? Object.keys(cluster.object.metadata.annotations ?? {}) : [];
  const before = annotations.filter((key) => key.startsWith(ANNOTATION.beforeUpgradeHook));
  return [
    ...before.map((hook) => warning(`The upgrade will not begin until the Cluster's annotation ${hook} is removed`)),
    ...machineHooks(cluster),
  ];
}

function unmetGatesOf(cluster: Cluster, group: MachineGroup): Obstacle[] {
  const running = group.machines.filter(({ nodeName, isDeleting }) => nodeName && !isDeleting);
  const carried = new Set(running.flatMap(({ unmetGates }) => unmetGates.map(({ type }) => type)));
  // A gate takes a moment to reach the Machines, and the ones that come next will have it.
  const declared = [
    ...listAt(topologyOf(cluster, group).entry, "readinessGates"),
    ...listAt(group.object, "spec.template.spec.readinessGates"),
  ].flatMap((gate) => textAt(gate, "conditionType") ?? []);
  return [...new Set([...carried, ...declared])].flatMap((type) => {
    if (running.length > 0 && running.every((machine) => machine.conditionsOf(type).length === 0))
      return failure(
        `Nothing sets the readiness gate ${type} on the Machines of ${nameOf(group)}, so a new one would never be ready`,
      );
    return carried.has(type) ? warning(`The readiness gate ${type} is not met in ${nameOf(group)}`) : [];
  });
}

export const readinessGates = (cluster: Cluster): Obstacle[] =>
  groupsOf(cluster).flatMap((group) => unmetGatesOf(cluster, group));

export const deferred = (cluster: Cluster): Obstacle[] =>
  groupsOf(cluster).flatMap((group) => {
    const annotation = deferralOf(cluster, group);
    return annotation
      ? warning(
          `${nameOf(group)} is deferred by ${annotation}. While it is behind the control plane, preflight checks may keep it from replacing a Machine`,
        )
      : [];
  });

export const onDelete = (cluster: Cluster): Obstacle[] =>
  groupsOf(cluster).flatMap((group) => {
    if (group instanceof MachineSet) return warning(`${nameOf(group)} stands alone, so it replaces no Machine`);
    return group.replacesOnDelete
      ? warning(`${nameOf(group)} has the strategy OnDelete, so someone must delete each old Machine`)
      : [];
  });
