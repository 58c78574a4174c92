// For unit tests: the objects of a workload cluster, as its API server would list them.
import { NOW } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { set, type Draft } from "@/lib/demo/draft";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { textAt } from "@/lib/kube/fields";
import { inspectWorkload, type Inspection } from "@/lib/workloads/inspection";
import { LISTS, type ListName, type Workload } from "@/lib/workloads/workload";
import { diagnose } from "./diagnose";

type Changes = Record<string, unknown>;

const READY = [{ type: "Ready", status: "True" }];

const build = (kind: string, metadata: Draft["metadata"], fields: Changes, changes: Changes): Draft =>
  set(set({ apiVersion: "v1", kind, metadata }, fields), changes);

export const node = (name: string, changes: Changes = {}): Draft =>
  build("Node", { name }, { "status.conditions": READY }, changes);

/** A running Pod of a ReplicaSet in the namespace shop. Its label `app` is its name without the last part. */
export function pod(name: string, nodeName: string | undefined, changes: Changes = {}): Draft {
  const app = name.replace(/-\w+$/, "");
  const ownerReferences = [{ apiVersion: "apps/v1", kind: "ReplicaSet", name: app, uid: app, controller: true }];
  const fields = {
    spec: { nodeName, containers: [{ name: "main", image: "shop", env: [{ name: "PASSWORD", value: "hunter2" }] }] },
    status: { phase: "Running", conditions: READY },
  };
  return build("Pod", { namespace: "shop", name, labels: { app }, ownerReferences }, fields, changes);
}

/** It covers the Pods whose `app` is its name, and allows no disruption. */
export const budget = (name: string, changes: Changes = {}): Draft => ({
  ...build(
    "PodDisruptionBudget",
    { namespace: "shop", name },
    { "spec.selector.matchLabels.app": name, status: { expectedPods: 1, desiredHealthy: 1, currentHealthy: 1 } },
    changes,
  ),
  apiVersion: "policy/v1",
});

export const nodeNameOf = ({ machine }: { machine: Draft }): string => textAt(machine, "status.nodeRef.name") ?? "";

/** A Ready Node for each Machine that has one. */
export const nodesOf = ({ members, workers }: ClusterDraft): Draft[] =>
  [...members, ...workers].filter(nodeNameOf).map((it) => {
    const taints = members.includes(it) ? [{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }] : [];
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
  const reader = diagnose(draft).reader("mgmt");
  const cluster = reader && readCluster(reader, draft.placement.namespace, draft.name);
  if (!cluster) throw new Error("The draft has no Cluster");
  return inspectWorkload(cluster, { workload }, NOW);
}
