// The demo's workload clusters, invented to fit their Machines, as the objects that an API server would list.
import type { V1Node, V1Pod, V1PodDisruptionBudget } from "@kubernetes/client-node";
import { fieldsAt, listAt, textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/kube/object";
import { digest, set, type Draft } from "./draft";

const STATIC_PODS = ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];
export const CONTROL_PLANE_TAINT = { key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" };

const ready = (isReady: boolean) => [{ type: "Ready", status: isReady ? "True" : "False" }];

/** Dotted paths and their values, as `set` takes them. */
export type Changes = Record<string, unknown>;

/** A Ready Node. */
export function node(name: string, changes: Changes = {}): Draft {
  const base = {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name },
    status: { conditions: ready(true) },
  } satisfies V1Node;
  return set(base, changes);
}

/** A running Pod, by its `namespace/name`. Its label `app`, and its owner's name, is its name without the last part. */
export function pod(id: string, nodeName: string | undefined, ownerKind?: string, changes: Changes = {}): Draft {
  const [namespace, name = ""] = id.split("/");
  const app = name.replace(/-\w+$/, "");
  const ownerReferences = ownerKind
    ? [{ apiVersion: "apps/v1", kind: ownerKind, name: app, uid: app, controller: true }]
    : [];
  const base = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { namespace, name, labels: { app }, ownerReferences },
    spec: { nodeName, containers: [{ name: "main", image: app }] },
    status: { phase: "Running", conditions: ready(true) },
  } satisfies V1Pod;
  return set(base, changes);
}

/** A budget, by its `namespace/name`, over the Pods whose `app` is its name. By default it allows no disruption. */
export function budget(id: string, expectedPods = 1, desiredHealthy = 1, currentHealthy = 1): Draft {
  const [namespace, name = ""] = id.split("/");
  const disruptionsAllowed = Math.max(0, currentHealthy - desiredHealthy);
  return {
    apiVersion: "policy/v1",
    kind: "PodDisruptionBudget",
    metadata: { namespace, name },
    spec: { selector: { matchLabels: { app: name } } },
    status: { expectedPods, desiredHealthy, currentHealthy, disruptionsAllowed },
  } satisfies V1PodDisruptionBudget;
}

const CRASHING = {
  "status.conditions": ready(false),
  "status.containerStatuses": [
    {
      name: "postgres",
      restartCount: 212,
      state: { waiting: { reason: "CrashLoopBackOff" } },
      lastState: { terminated: { exitCode: 137, reason: "OOMKilled" } },
    },
  ],
};

interface Lists {
  pods: object[];
  budgets: object[];
  metrics: string;
  cordoned: string[];
}

/** By cluster: what is amiss in it. `workers` are its Nodes, with the one that is being drained first. */
const STORIES: Record<string, (workers: string[]) => Partial<Lists>> = {
  orchard: ([draining, second, third]) => ({
    pods: [
      pod("billing/ledger-db-0", draining, "StatefulSet", { "spec.volumes": [{ emptyDir: {} }] }),
      pod("billing/ledger-db-1", second, "StatefulSet", CRASHING),
      pod("billing/export-queue-0", third, "StatefulSet"),
      pod("billing/debug-shell", draining),
    ],
    budgets: [budget("billing/ledger-db", 2, 1, 1), budget("billing/export-queue")],
  }),
  ledger: ([first]) => ({
    pods: [pod("billing/tax-rates-0", first, "StatefulSet")],
    budgets: [budget("billing/tax-rates")],
  }),
  thistle: (workers) => ({ cordoned: workers.slice(1) }),
  sorrel: () => ({
    metrics:
      'apiserver_requested_deprecated_apis{group="flowcontrol.apiserver.k8s.io",removed_release="1.32",resource="flowschemas",subresource="",version="v1beta3"} 1',
  }),
};

const hasCondition = (machine: KubeObject, type: string, status?: string): boolean =>
  listAt(machine, "status.conditions").some(
    (it) => textAt(it, "type") === type && (status ?? textAt(it, "status")) === textAt(it, "status"),
  );

/** The Pods that a Machine's own status says are stuck while they end. */
function stuckPodsOf(machine: KubeObject, node: string): object[] {
  const stuck = /Pod ([\w/-]+): deletionTimestamp set/.exec(JSON.stringify(machine.status))?.[1];
  const ending = {
    "metadata.deletionTimestamp": machine.metadata.deletionTimestamp,
    "metadata.finalizers": ["logging.example.com/flush"],
  };
  return stuck ? [pod(stuck, node, "ReplicaSet", ending)] : [];
}

export function demoWorkload(name: string, machines: readonly KubeObject[]) {
  const members = machines
    .map((machine) => ({
      machine,
      node: textAt(machine, "status.nodeRef.name") ?? "",
      isControlPlane: "cluster.x-k8s.io/control-plane" in (fieldsAt(machine, "metadata.labels") ?? {}),
    }))
    .filter(({ machine, node }) => node && !/NodeNotFound|NodeDeleted/.test(JSON.stringify(machine.status)))
    .sort((a, b) => Number(!a.machine.metadata.deletionTimestamp) - Number(!b.machine.metadata.deletionTimestamp));
  const serving = members
    .filter(({ machine, isControlPlane }) => !isControlPlane && !machine.metadata.deletionTimestamp)
    .map(({ node }) => node);
  const story = STORIES[name]?.(members.filter((it) => !it.isControlPlane).map(({ node }) => node));
  const mirrored = { "metadata.annotations": { "kubernetes.io/config.mirror": "" } };
  const staticPodsOf = (node: string) =>
    STATIC_PODS.map((it) => pod(`kube-system/${it}-${node}`, node, "Node", mirrored));
  return {
    nodes: members.map(({ machine, node: name, isControlPlane }) =>
      node(name, {
        "spec.providerID": textAt(machine, "spec.providerID"),
        "spec.unschedulable": story?.cordoned?.includes(name),
        "spec.taints": isControlPlane ? [CONTROL_PLANE_TAINT] : [],
        "status.conditions": ready(!hasCondition(machine, "NodeHealthy", "False")),
      }),
    ),
    pods: [
      ...members.flatMap(({ machine, node }) => [
        ...(hasCondition(machine, "EtcdPodHealthy") ? staticPodsOf(node) : []),
        ...stuckPodsOf(machine, node),
      ]),
      ...serving.map((node) => pod(`apps/web-${digest(node).slice(0, 5)}`, node, "ReplicaSet")),
      ...(story?.pods ?? []),
    ],
    budgets: [budget("apps/web", serving.length, serving.length - 1, serving.length), ...(story?.budgets ?? [])],
    metrics: story?.metrics ?? "",
  };
}
