// For unit tests of upgrades.
import type { ClusterDraft, MachineDraft } from "@/lib/demo/cluster-draft";
import { label, set, type Draft } from "@/lib/demo/draft";
import { addMachine } from "@/lib/demo/machine";
import { listAt } from "@/lib/kube/fields";

/** Gives a cluster a reconciled ClusterClass, and a topology that has been applied. Returns the class. */
export function addTopology(draft: ClusterDraft): Draft {
  const { version, age, members, workers } = draft.options;
  const clusterClass = draft.add("ClusterClass", "standard", { age }, { spec: {}, "status.observedGeneration": 1 });
  draft.oldConditions(clusterClass, ["VariablesReconciled"], { ago: age });
  set(draft.cluster, {
    "spec.topology": {
      ...draft.either<object>({ class: "standard" }, { classRef: { name: "standard" } }),
      version,
      controlPlane: { replicas: members },
      workers: { machineDeployments: [{ name: "workers", class: "default", replicas: workers }] },
    },
  });
  draft.oldConditions(draft.cluster, ["TopologyReconciled"], { ago: age });
  draft.newConditions(draft.cluster, ["TopologyReconciled"], { ago: age });
  label(draft.deployment, "topology.cluster.x-k8s.io/owned");
  label(draft.deployment, "topology.cluster.x-k8s.io/deployment-name", "workers");
  return clusterClass;
}

/** Sets fields of the workers' entry in the topology. */
export function setTopologyWorkers({ cluster }: ClusterDraft, fields: object): void {
  Object.assign(listAt(cluster, "spec.topology.workers.machineDeployments")[0] ?? {}, fields);
}

/** Replaces a member or a worker by one of this version, which was created `ago` and took `startup` to be ready. */
export function replaceMachine(
  draft: ClusterDraft,
  old: MachineDraft,
  version: string,
  ago: number,
  startup = 0,
): MachineDraft {
  const isMember = draft.members.includes(old);
  const list = isMember ? draft.members : draft.workers;
  const made = addMachine(draft, isMember ? draft.controlPlane : draft.machineSet, { age: ago, version });
  draft.oldConditions(made.machine, ["Ready", "NodeHealthy"], { ago: ago - startup });
  list.splice(list.indexOf(old), 1);
  draft.remove(old.machine, old.infrastructure, old.server, old.bootstrap);
  return made;
}
