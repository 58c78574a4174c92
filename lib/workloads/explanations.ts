// The half of a finding that only the workload cluster shows. Each rule here has one function.
import type { WorkloadCitation } from "@/lib/api/workloads";
import { listNames } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import { providerOf } from "@/lib/capi/providers";
import { displayName } from "@/lib/kube/identity";
import { controlPlaneUnhealthy } from "@/lib/rules/control-plane-unhealthy";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import { nodeNotJoined } from "@/lib/rules/node-not-joined";
import { volumeDetachBlocked } from "@/lib/rules/volume-detach-blocked";
import type { Drain } from "./drains";
import { covers } from "./eviction";
import { idOf, type Node, type Pod, type Workload } from "./workload";

interface Look {
  cluster: Cluster;
  workload: Workload;
  drains: Drain[];
}

/** Gives nothing for a Machine that the rule is not about. */
type Explain = (machine: Machine, look: Look) => WorkloadCitation[];

const citeNode = (name: string, detail: string): WorkloadCitation => ({ object: `Node//${name}`, detail });
export const citePod = (pod: Pod, detail: string): WorkloadCitation => ({ object: `Pod/${idOf(pod)}`, detail });

function describeProviderId({ providerId, awaitsCloudProvider }: Node, machine: Machine): string {
  if (providerId === machine.providerId) return "It has the Machine's providerID, so Cluster API should find it soon";
  if (providerId) return `It has joined with the providerID ${providerId}, where the Machine has ${machine.providerId}`;
  return `It has joined, and has no providerID${awaitsCloudProvider ? ". No cloud controller manager has initialized it" : ""}`;
}

const explainJoin: Explain = (machine, { cluster, workload }) => {
  if (machine.nodeName || !machine.providerId || machine.isDeleting) return [];
  const claimed = new Set(cluster.nodeNames);
  const strays = workload.nodes.filter(({ name }) => !claimed.has(name));
  const known = new Set([machine.name, machine.infrastructure?.ref.name, ...machine.addresses]);
  const own = strays.find(
    ({ name, providerId, addresses }) =>
      providerId === machine.providerId || [name, name.split(".")[0], ...addresses].some((it) => known.has(it)),
  );
  if (own) return [citeNode(own.name, describeProviderId(own, machine))];
  const others =
    strays.length > 0
      ? `These Nodes belong to no Machine: ${listNames(strays.map(({ name }) => name))}`
      : "So its kubelet has not registered";
  return [citeNode(machine.name, `No Node has the name, an address or the providerID of this Machine. ${others}`)];
};

const MOST_BUDGETS = 10;

const explainDrain: Explain = (machine, { workload, drains }) => {
  const drain = drains.find((it) => it.machine === machine);
  if (!drain || machine.deletion?.stage !== "drain") return [];
  const { node, blockers } = drain;
  if (blockers.length === 0) return [citeNode(node.name, "No budget or drain rule holds a Pod on it just now")];
  const budgets = [...new Set(blockers.flatMap((it) => it.budgets))].slice(0, MOST_BUDGETS);
  const unready = workload.pods.filter(
    (pod) => !pod.isReady && !pod.hasFinished && budgets.some((it) => covers(it, pod)),
  );
  const next = drains.filter((it) => it.blockers.length > 0 && !it.machine?.isDeleting);
  return [
    ...blockers.map(({ pod, reason }) => citePod(pod, `It holds up the drain: ${reason}`)),
    ...unready.map((pod) => citePod(pod, `The budget counts it, and it is not ready: ${pod.whyNotReady}`)),
    ...next.map((it) =>
      citeNode(it.node.name, `Its drain would block too, on ${listNames(it.blockers.map(({ pod }) => idOf(pod)))}`),
    ),
  ];
};

const explainVolumes: Explain = ({ nodeName, deletion }, { workload }) => {
  if (!nodeName || deletion?.stage !== "volumes") return [];
  if (workload.unread.attachments) return [citeNode(nodeName, `Not checked: ${workload.unread.attachments}`)];
  const attachments = workload.attachments.filter(({ node }) => node === nodeName);
  if (attachments.length === 0)
    return [citeNode(nodeName, "No VolumeAttachment names it. Its status.volumesAttached may still list a volume")];
  return attachments.map(({ name, volume = "An inline volume", driver, isDetaching, error }) => {
    const state = isDetaching ? `${driver} has been asked to detach it` : "nothing has asked to detach it";
    return {
      object: `VolumeAttachment//${name}`,
      detail: `${volume} is attached to ${nodeName}, and ${state}${error ? `: ${error}` : ""}`,
    };
  });
};

/** What is wrong with the static Pods of a control plane Machine. Those that its provider reports on must exist. */
export function staticPodFaults(machine: Machine, { pods }: Workload): WorkloadCitation[] {
  const { nodeName, parent } = machine;
  const expected = Object.entries((parent && providerOf(parent).staticPods) ?? {})
    .filter(([condition]) => machine.conditionsOf(condition).length > 0)
    .map(([, component]) => `${component}-${nodeName}`);
  const own = pods.filter(
    (pod) => pod.namespace === "kube-system" && pod.node === nodeName && (pod.isStatic || expected.includes(pod.name)),
  );
  return [
    ...own.filter(({ isReady }) => !isReady).map((pod) => citePod(pod, `It is not ready: ${pod.whyNotReady}`)),
    ...expected
      .filter((name) => !own.some((pod) => pod.name === name))
      .map((name) => ({ object: `Pod/kube-system/${name}`, detail: "It does not exist" })),
  ];
}

const explainComponents: Explain = (machine, { workload }) =>
  machine.isControlPlane && machine.nodeName ? staticPodFaults(machine, workload) : [];

const BY_RULE: Record<string, Explain> = {
  [nodeNotJoined.id]: explainJoin,
  [drainBlocked.id]: explainDrain,
  [volumeDetachBlocked.id]: explainVolumes,
  [controlPlaneUnhealthy.id]: explainComponents,
};

export const canExplain = (rule: string): boolean => Object.hasOwn(BY_RULE, rule);

export interface Explanation {
  rule: string;
  /** `Machine/namespace/name`. */
  machine: string;
  evidence: WorkloadCitation[];
}

/** A finding cites only its first few Machines, and a cluster may have thousands in the same state. */
const MOST_MACHINES = 20;
const MOST_EACH = 100;

export function explanationsOf(look: Look): Explanation[] {
  return Object.entries(BY_RULE).flatMap(([rule, explain]) => {
    const found: Explanation[] = [];
    for (const machine of look.cluster.machines) {
      const evidence = found.length < MOST_MACHINES ? explain(machine, look).slice(0, MOST_EACH) : [];
      if (evidence.length > 0) found.push({ rule, machine: displayName(machine), evidence });
    }
    return found;
  });
}
