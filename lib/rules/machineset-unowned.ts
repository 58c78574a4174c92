import { count, listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MachineSet } from "@/lib/capi/model/machine-group";
import { LABEL, MACHINE_DEPLOYMENT } from "@/lib/capi/names";
import { isBehind } from "@/lib/capi/versions";
import { hasLabel, labelOf } from "@/lib/kube/object";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

/** A MachineSet may stand alone by design, but not beside a topology, nor if a MachineDeployment made it. */
function isLeftBehind(cluster: Cluster, set: MachineSet): boolean {
  const isOwned = set.object.metadata.ownerReferences?.some(({ kind }) => kind === MACHINE_DEPLOYMENT.kind);
  const wasOwned = set.revision > 0 || hasLabel(set.object, LABEL.deploymentName);
  return !isOwned && !set.isDeleting && set.machines.length > 0 && (wasOwned || cluster.topologyVersion !== undefined);
}

function toDetection(cluster: Cluster, set: MachineSet): Detection {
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

export const machineSetUnowned = defineRule({
  id: "machineset-unowned",
  scope: "cluster",
  category: "reconcile",
  patience: minutes(15),
  detect: (cluster) =>
    cluster.isDeleting || cluster.isPartial
      ? []
      : cluster.workerGroups
          .filter((group) => group instanceof MachineSet)
          .filter((set) => isLeftBehind(cluster, set))
          .map((set) => toDetection(cluster, set)),
});
