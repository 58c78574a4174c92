// For unit tests: the objects of a workload cluster, as its API server would list them.
import { NOW } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { set, type Draft } from "@/lib/demo/draft";
import * as demo from "@/lib/demo/workload";
import { modelOf } from "@/lib/diagnosis/cluster-model";
import { textAt } from "@/lib/kube/fields";
import { inspectWorkload, type Inspection } from "@/lib/workloads/inspection";
import { LISTS, type ListName, type Workload } from "@/lib/workloads/workload";
import { diagnose } from "./diagnose";

export const { node } = demo;

/** A running Pod of a ReplicaSet in the namespace shop, with a password that Refloat must never keep. */
export function pod(name: string, nodeName: string | undefined, changes: demo.Changes = {}): Draft {
  const containers = [{ name: "main", image: "shop", env: [{ name: "PASSWORD", value: "hunter2" }] }];
  return demo.pod(`shop/${name}`, nodeName, "ReplicaSet", { "spec.containers": containers, ...changes });
}

/** A budget in the namespace shop, which allows no disruption of the Pods whose `app` is its name. */
export const budget = (name: string, changes: demo.Changes = {}): Draft => set(demo.budget(`shop/${name}`), changes);

export const nodeNameOf = ({ machine }: { machine: Draft }): string => textAt(machine, "status.nodeRef.name") ?? "";

/** A Ready Node for each Machine that has one. */
export const nodesOf = ({ members, workers }: ClusterDraft): Draft[] =>
  [...members, ...workers].filter(nodeNameOf).map((it) => {
    const taints = members.includes(it) ? [demo.CONTROL_PLANE_TAINT] : [];
    return node(nodeNameOf(it), { spec: { providerID: textAt(it.machine, "spec.providerID"), taints } });
  });

export function workloadOf(draft: ClusterDraft, given: Partial<Record<ListName, object[]>> = {}): Workload {
  const lists: typeof given = { nodes: nodesOf(draft), ...given };
  const read = (Object.keys(LISTS) as ListName[]).map((name) => [
    name,
    (lists[name] ?? []).map((raw) => LISTS[name].read(raw)),
  ]);
  return { ...Object.fromEntries(read), deprecatedApis: [], unread: {} } as Workload;
}

export function inspectionOf(draft: ClusterDraft, workload: Workload): Inspection {
  const cluster = modelOf(diagnose(draft), {
    managementCluster: "mgmt",
    namespace: draft.placement.namespace,
    name: draft.name,
  });
  if (!cluster) throw new Error("The draft has no Cluster");
  return inspectWorkload(cluster, { workload }, NOW);
}
