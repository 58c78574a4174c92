import { count } from "@/lib/api/words";
import { hasBadNode } from "@/lib/capi/analysis/service-level";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import { MachineSet, type MachinePool } from "@/lib/capi/model/machine-group";
import { isNotTrue } from "@/lib/kube/conditions";
import { minutes } from "@/lib/kube/time";
import { orReplace } from "./replacement";
import { cite, citeConditions, defineRule, type Citation, type Detection } from "./rule";
import { byGroup, signatureOf } from "./wording";

/** If every Node is bad, the cause is cluster-wide and a new Node would be just as unready. */
export function everyNodeIsBad({ machines, pools }: Cluster): boolean {
  const joined = machines.filter(({ nodeName, isDeleting }) => nodeName && !isDeleting);
  const bare = pools.filter((pool) => pool.machines.length === 0);
  const inPools = bare.reduce((sum, pool) => sum + Math.max(pool.nodes, pool.unreadyInstances.length), 0);
  return joined.length + inPools > 1 && joined.every(hasBadNode) && bare.every(({ ready }) => ready === 0);
}

/** If all its Nodes are bad, the cause is probably their template. A missing Node may just be a lost server. */
function failsAsOne({ machines }: MachineSet): boolean {
  const joined = machines.filter(({ nodeName, isDeleting }) => nodeName && !isDeleting);
  return (
    joined.length > 1 &&
    joined.every(({ node }) => node.state === "unhealthy") &&
    new Set(joined.map((machine) => signatureOf(machine, machine.node.conditions[0]))).size === 1
  );
}

/** How far the same fault reaches. */
type Extent = "cluster" | "group" | "machine";

const ADVICE_ON_SHARED = {
  cluster:
    "Every Node is affected, so look for what they share, such as the network plugin or the path to the API server. Replacing Machines will not help.",
  group:
    "Every Node of its MachineSet fails in the same way, so look for what they share, such as the image, the subnet or the failure domain. A replacement would share it too.",
};

function toDetection(machine: Machine, extent: Extent, areAllMissing: boolean): Detection {
  const { state, since, conditions } = machine.node;
  const isMissing = state === "missing";
  return {
    object: machine,
    // The reason is left out: a Node that is not Ready turns Unknown, or is deleted, and it is still the same fault.
    ...byGroup(machine, "Node", isMissing ? "missing" : signatureOf(machine, conditions[0])),
    since,
    summary: isMissing
      ? {
          one: "A Machine's Node is gone",
          many: areAllMissing ? "The Nodes of {n} Machines are gone" : "{n} Nodes are gone or not healthy",
        }
      : { one: "A Node is not healthy", many: "{n} Nodes are not healthy" },
    evidence: citeConditions(machine, conditions),
    ...(extent === "machine"
      ? orReplace(
          machine,
          "Bring the Node back if you can: check its server and its kubelet.",
          "If it is beyond repair",
        )
      : { advice: ADVICE_ON_SHARED[extent] }),
  };
}

/** A pool without Machines only counts its Nodes. Where some have not joined, that comes first. */
function citeUnreadyNodes(pool: MachinePool): Citation[] {
  const { nodes, ready } = pool;
  const conditions = pool.conditionsOf("ReplicasReady").filter(isNotTrue);
  const haveAllJoined = nodes >= Math.max(pool.instances, pool.replicas);
  if (conditions.length > 0 && haveAllJoined && ready < nodes)
    return [
      cite(pool, `${pool.name} has ${count(nodes, "Node")}, ${ready} of them Ready`),
      ...citeConditions(pool, conditions),
    ];
  return pool.unreadyInstances.map((it) => cite(it, `${it.kind} ${it.name} has a Node, and is not ready`));
}

/** `shared`: the detection on a Machine whose finding it joins, because every Node of the cluster is bad. */
function onPool(pool: MachinePool, shared: Detection | undefined): Detection[] {
  const evidence = pool.isDeleting || pool.machines.length > 0 ? [] : citeUnreadyNodes(pool);
  if (evidence.length === 0) return [];
  return [
    {
      object: pool,
      since: pool.lastProgress,
      signature: shared?.signature,
      summary: shared ? "No Node of the cluster is Ready" : "Nodes of a machine pool are not Ready",
      evidence,
      advice:
        shared?.advice ??
        "The pool does not say which. List its Nodes in the workload cluster, then check their servers and kubelets.",
    },
  ];
}

export const nodeUnhealthy = defineRule({
  id: "node-unhealthy",
  scope: "cluster",
  category: "node",
  explains: ["control-plane", "readiness-gate-unmet", "loop", "generic"],
  patience: minutes(10),
  hasRecovered: ({ node }) => node.state === "healthy",
  detect(cluster) {
    if (cluster.isDeleting) return [];
    const bad = cluster.machines.filter(hasBadNode);
    const isClusterWide = bad.length > 0 && everyNodeIsBad(cluster);
    const parents = [...new Set(bad.map(({ parent }) => parent))];
    const failing = new Set(parents.filter((parent) => parent instanceof MachineSet && failsAsOne(parent)));
    const areAllMissing = bad.every(({ node }) => node.state === "missing");
    const extentOf = ({ parent }: Machine) => (isClusterWide ? "cluster" : failing.has(parent) ? "group" : "machine");
    const onMachines = bad.map((machine) => toDetection(machine, extentOf(machine), areAllMissing));
    return [...onMachines, ...cluster.pools.flatMap((pool) => onPool(pool, isClusterWide ? onMachines[0] : undefined))];
  },
});
