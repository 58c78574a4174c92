// Which Pods would hold up the drain of each Node. It follows the filters in Cluster API's machine/drain package.
import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import { ANNOTATION, LABEL, MACHINE_DRAIN_RULE } from "@/lib/capi/names";
import { listAt, textAt, valueAt } from "@/lib/kube/fields";
import { groupById } from "@/lib/kube/group-by";
import { hasAnnotation, type Fields, type KubeObject } from "@/lib/kube/object";
import { matchesSelector } from "@/lib/kube/selector";
import { minutes } from "@/lib/kube/time";
import { evictionRefusals } from "./eviction";
import type { Budget, Node, Pod, Workload } from "./workload";

interface Blocker {
  pod: Pod;
  /** Goes on from the Pod's name and a colon. */
  reason: string;
  budgets: Budget[];
  /** The Pod is expected to end by itself. */
  isTemporary?: boolean;
}

export interface Drain {
  node: Node;
  /** Absent for the Node of a MachinePool without Machines, which its provider drains as kubectl would. */
  machine?: Machine;
  blockers: Blocker[];
}

/** How long after its grace period a Pod that is still there counts as stuck. */
const OVERDUE = minutes(5);

/** An empty list takes everything. Otherwise one entry must match, with each of the selectors that it has. */
function appliesTo(rule: KubeObject, list: "machines" | "pods", labels: Record<string, Fields | undefined>): boolean {
  const entries = listAt(rule.spec, list);
  const matches = (entry: unknown) =>
    Object.entries(labels).every(([field, own]) => matchesSelector(valueAt(entry, field), own));
  return entries.length === 0 || entries.some(matches);
}

/** Gives the function that says how a Machine's drain treats a Pod, and what decides that. */
function behaviorsOn(
  cluster: Cluster,
  machine: Machine | undefined,
  rules: KubeObject[],
  namespaces: Map<string, Fields>,
) {
  const [selector, clusterSelector] = [machine, cluster].map((owner) => owner?.object.metadata.labels);
  const own = rules.filter((rule) => machine && appliesTo(rule, "machines", { selector, clusterSelector }));
  // The label came in Cluster API v1.9, with the v1beta2 conditions.
  const readsLabel = machine?.conditions.some(({ family }) => family === "v1beta2");
  return (pod: Pod): { behavior?: string; by?: string } => {
    const label = readsLabel ? String(pod.labels[LABEL.drain]).replace("-", "").toLowerCase() : "";
    if (label === "skip" || label === "waitcompleted") return { behavior: label, by: `its label ${LABEL.drain}` };
    const labels = { selector: pod.labels, namespaceSelector: namespaces.get(pod.namespace) };
    const rule = own.find((rule) => appliesTo(rule, "pods", labels));
    return {
      behavior: textAt(rule, "spec.drain.behavior")?.toLowerCase(),
      by: `MachineDrainRule ${rule?.metadata.name}`,
    };
  };
}

/** Gives the test for Pods that belong to their Node, and that no drain evicts. */
export function staysOnNode({ daemonSets }: Workload): (pod: Pod) => boolean {
  const existing = new Set(daemonSets);
  return ({ isStatic, controller, namespace, hasFinished }) =>
    isStatic || (controller?.kind === "DaemonSet" && !hasFinished && existing.has(`${namespace}/${controller.name}`));
}

/** The drain of each Node that belongs to the cluster's Machines and pools, unless an annotation skips it. */
export function drainsOf(cluster: Cluster, workload: Workload, now: number): Drain[] {
  const rules = cluster.reader
    .ofKind(MACHINE_DRAIN_RULE)
    .filter(({ metadata }) => metadata.namespace === cluster.namespace);
  const namespaces = new Map(workload.namespaces.map(({ name, labels }) => [name, labels]));
  const machines = new Map(cluster.machines.map((machine) => [machine.nodeName, machine]));
  const inPools = new Set(cluster.pools.flatMap(({ nodeNames }) => nodeNames));
  const podsByNode = groupById(workload.pods, ({ node = "" }) => node);
  const [refusalOf, stays] = [evictionRefusals(workload), staysOnNode(workload)];

  return workload.nodes.flatMap((node) => {
    const machine = machines.get(node.name);
    if (machine ? hasAnnotation(machine.object, ANNOTATION.skipDrain) : !inPools.has(node.name)) return [];
    const behaviorOf = behaviorsOn(cluster, machine, rules, namespaces);
    const blockers = (podsByNode.get(node.name) ?? []).flatMap((pod): Blocker | [] => {
      // Nothing could confirm that a Pod on an unreachable Node has ended, so the drain does not wait for that.
      if (stays(pod) || (node.isUnreachable && pod.deleteBy !== undefined)) return [];
      const { behavior, by } = behaviorOf(pod);
      if (behavior === "skip") return [];
      // Cluster API does not look at such a Pod's phase. It waits until the Pod has been deleted.
      if (behavior === "waitcompleted") {
        const outlook = pod.hasFinished
          ? "it has completed, and is still there"
          : pod.canFinish
            ? "it still runs"
            : "it always restarts";
        const reason = `Cluster API waits until it has gone, because of ${by}, and ${outlook}`;
        return { pod, reason, budgets: [], isTemporary: pod.canFinish && !pod.hasFinished };
      }
      if (pod.deleteBy !== undefined && now > pod.deleteBy + OVERDUE) {
        const held =
          pod.finalizers.length > 0
            ? `the finalizer ${listNames(pod.finalizers)} holds it`
            : "its kubelet has not ended it";
        return { pod, reason: `it has been deleted, and ${held}`, budgets: [] };
      }
      const refusal = refusalOf(pod);
      return refusal ? { pod, ...refusal } : [];
    });
    return { node, machine, blockers };
  });
}
