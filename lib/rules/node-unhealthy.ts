import { count } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/cluster";
import type { Machine } from "@/lib/capi/machine";
import type { MachinePool } from "@/lib/capi/machine-group";
import { isNotTrue } from "@/lib/kube/conditions";
import { minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Detection } from "./rule";
import { severityOn, signatureOf } from "./wording";

export const hasBadNode = ({ isDeleting, node }: Machine): boolean =>
  !isDeleting && (node.state === "unhealthy" || node.state === "missing");

/** Then the fault is the cluster's, and a new Node would be just as unready. */
export function everyNodeIsBad({ machines }: Cluster): boolean {
  const joined = machines.filter(({ nodeName, isDeleting }) => nodeName && !isDeleting);
  return joined.length > 1 && joined.every(hasBadNode);
}

function adviceFor(machine: Machine, isClusterWide: boolean): string {
  if (isClusterWide)
    return "Every Node is affected, so look for what they share, such as the network plugin or the path to the API server. Replacing Machines will not help.";
  return machine.isControlPlane
    ? "Bring the Node back if you can: check its server and its kubelet. Before you remove a control plane Machine, make sure that the others keep a quorum."
    : "Check the server and its kubelet. If it is beyond repair, replace the Machine.";
}

function describe(machine: Machine, isClusterWide: boolean): Detection {
  const { state, since, conditions } = machine.node;
  const isMissing = state === "missing";
  return {
    object: machine,
    alike: isMissing ? "missing" : signatureOf(machine, conditions[0]),
    since,
    severity: severityOn(machine),
    summary: isMissing
      ? { one: "A Machine's Node is gone", many: "The Nodes of {n} Machines are gone" }
      : { one: "A Node is not healthy", many: "{n} Nodes are not healthy" },
    evidence: citeConditions(machine, conditions),
    advice: adviceFor(machine, isClusterWide),
    remedies: isClusterWide || machine.isControlPlane ? [] : [offer("replace-machine", machine)],
  };
}

/** A pool without Machines only counts its Nodes. Where some have not joined, that comes first. */
function onPool(pool: MachinePool): Detection[] {
  const { nodes, ready } = pool;
  const conditions = pool.conditionsOf("ReplicasReady").filter(isNotTrue);
  const haveAllJoined = nodes >= Math.max(pool.instances, pool.replicas);
  if (conditions.length === 0 || pool.isDeleting || pool.machines.length > 0 || !haveAllJoined || ready >= nodes)
    return [];
  return [
    {
      object: pool,
      since: pool.lastProgress,
      summary: "Nodes of a machine pool are not Ready",
      evidence: [
        cite(pool, `${pool.name} has ${count(nodes, "Node")}, ${ready} of them Ready`),
        ...citeConditions(pool, conditions),
      ],
      advice:
        "The pool does not say which. List its Nodes in the workload cluster, then check their servers and kubelets.",
    },
  ];
}

export const nodeUnhealthy = defineRule({
  id: "node-unhealthy",
  scope: "cluster",
  severity: "warning",
  patience: minutes(10),
  detect(cluster) {
    if (cluster.isDeleting) return [];
    const bad = cluster.machines.filter(hasBadNode);
    const isClusterWide = bad.length > 0 && everyNodeIsBad(cluster);
    return [...bad.map((machine) => describe(machine, isClusterWide)), ...cluster.pools.flatMap(onPool)];
  },
});
