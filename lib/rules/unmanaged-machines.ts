import { count, listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { MachineGroup, MachineSet } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { LABEL, MACHINE_DEPLOYMENT } from "@/lib/capi/names";
import { isBehind } from "@/lib/capi/versions";
import { valueAt } from "@/lib/kube/fields";
import { hasLabel, labelOf } from "@/lib/kube/object";
import { matchesSelector } from "@/lib/kube/selector";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

/** A MachineSet may stand alone by design, but not beside a topology, nor if a MachineDeployment made it. */
function isLeftBehind(cluster: Cluster, set: MachineSet): boolean {
  const isOwned = set.object.metadata.ownerReferences?.some(({ kind }) => kind === MACHINE_DEPLOYMENT.kind);
  const wasOwned = set.revision > 0 || hasLabel(set.object, LABEL.deploymentName);
  return !isOwned && !set.isDeleting && set.machines.length > 0 && (wasOwned || cluster.topologyVersion !== undefined);
}

function unowned(cluster: Cluster, set: MachineSet): Detection {
  const formerOwner = cluster.workerGroups.find(({ name }) => name === labelOf(set.object, LABEL.deploymentName));
  const wanted = formerOwner?.version ?? cluster.controlPlane?.target?.version;
  const old = set.machines.filter(({ version }) => isBehind(version, wanted));
  const kept = old[0] ? `${count(old.length, "Machine")} at ${old[0].version}` : count(set.machines.length, "Machine");
  return {
    object: set,
    since: set.createdAt,
    // Nothing records when an owner reference was removed.
    undated: true,
    severity: old.length > 0 ? undefined : "info",
    summary: `No MachineDeployment owns MachineSet ${set.name}, so no rollout replaces its ${kept}`,
    evidence: [
      cite(
        set,
        `Has no owner reference to a MachineDeployment, and keeps ${listNames(set.machines.map(({ name }) => name))}`,
      ),
      ...(formerOwner ? [cite(formerOwner, `Is named in its label, asks for ${wanted}, and has not adopted it`)] : []),
    ],
    advice:
      "A MachineDeployment adopts a MachineSet whose labels match its selector. Make them match, or scale the MachineSet to zero once other workers can take its load.",
  };
}

/** Its owner neither counts it, nor replaces it, nor deletes it. */
function isUnselected(owner: MachineGroup, child: Resource): boolean {
  const selector = valueAt(owner.object, "spec.selector");
  const hasMachines = child instanceof MachineGroup ? child.machines.length > 0 : child instanceof Machine;
  return (
    selector !== undefined &&
    hasMachines &&
    !child.isDeleting &&
    !matchesSelector(selector, child.object.metadata.labels)
  );
}

const unselected = (owner: MachineGroup, child: Resource): Detection => ({
  object: child,
  groupKey: owner.key,
  since: child.createdAt,
  // Nothing records when a label or a selector was changed.
  undated: true,
  summary: {
    one: `${owner.kind} ${owner.name} no longer selects its ${child.kind} ${child.name}, so no rollout replaces it`,
    many: `${owner.kind} ${owner.name} no longer selects {n} of its ${child.kind}s, so no rollout replaces them`,
  },
  evidence: [cite(child, `Its labels do not match spec.selector of its owner, ${owner.kind} ${owner.name}`)],
  advice: `Make its labels match the selector again, or delete it while the ${owner.kind} still exists. Its deletion may hang once that is gone.`,
});

export const unmanagedMachines = defineRule({
  id: "unmanaged-machines",
  scope: "cluster",
  category: "reconcile",
  explains: ["loop", "rollout-stalled", "unexplained"],
  patience: minutes(15),
  hasRecovered: (machine) => !(machine.parent instanceof MachineGroup && isUnselected(machine.parent, machine)),
  detect(cluster) {
    if (cluster.isDeleting || cluster.isPartial) return [];
    const owners = cluster.resources.filter((it) => it instanceof MachineGroup).filter(({ isDeleting }) => !isDeleting);
    return [
      ...cluster.workerGroups
        .filter((group) => group instanceof MachineSet)
        .filter((set) => isLeftBehind(cluster, set))
        .map((set) => unowned(cluster, set)),
      ...owners.flatMap((owner) =>
        owner.children.filter((it) => isUnselected(owner, it)).map((it) => unselected(owner, it)),
      ),
    ];
  },
});
