import { count } from "@/lib/api/words";
import { errorsOn } from "@/lib/capi/analysis/status-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import { MachineSet, type MachinePool } from "@/lib/capi/model/machine-group";
import { providerOf } from "@/lib/capi/providers";
import { isNotTrue } from "@/lib/kube/conditions";
import { latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Citation, type Detection } from "./rule";

const WAITING = "Waiting for a Node to join";

function adviceFor(cluster: Cluster, machine: Machine, noneJoined: boolean): string {
  const log = providerOf(machine.bootstrap?.ref ?? machine).advice?.joinLog ?? "cloud-init's log on the server";
  if (!cluster.isInitialized)
    return `The first API server has never answered. Read ${log}, and check the load balancer in front of it.`;
  if (noneJoined)
    return "The API server answers, yet no Machine has a Node. Suspect the cloud controller manager, which sets spec.providerID on each Node.";
  return machine.isControlPlane
    ? `Check etcd first: a member that was added and never started blocks every join. Then read ${log}.`
    : `Read ${log}, and check the group's templates. If the Node exists, it lacks spec.providerID.`;
}

/** A control plane provider that starts the first server itself says why it could not. */
function citeFirstStart({ isInitialized, controlPlane }: Cluster): Citation[] {
  const target = controlPlane?.target;
  if (isInitialized || !target) return [];
  const errors = errorsOn(target).filter((it) => it.type !== "Ready" && !target.scalingConditions.includes(it));
  return citeConditions(target, errors);
}

function onMachine(cluster: Cluster, machine: Machine): Detection {
  const noneJoined =
    cluster.machines.every(({ nodeName }) => !nodeName) && cluster.pools.every(({ nodes }) => nodes === 0);
  // Unless another Machine of this MachineSet has joined, a replacement would probably stall in the same way.
  const canBeReplaced =
    !machine.isControlPlane &&
    machine.parent instanceof MachineSet &&
    machine.parent.machines.some(({ nodeName }) => nodeName);
  return {
    object: machine,
    groupKey: noneJoined ? "all" : machine.isControlPlane ? "control plane" : "workers",
    since: latest([machine.lastProgress, machine.isControlPlane ? undefined : cluster.initializedAt]),
    lastProgress: machine.isControlPlane ? undefined : cluster.initializedAt,
    waiting: WAITING,
    slowness: providerOf(machine.infrastructure?.ref ?? machine).slowness?.nodeJoin ?? 1,
    summary: {
      one: "A server runs, but has not joined as a Node",
      many: "{n} servers run, but have not joined as Nodes",
    },
    evidence: [
      cite(machine, `No Node has the providerID ${machine.providerId}`),
      ...citeConditions(machine, machine.node.conditions),
      ...citeFirstStart(cluster),
    ],
    advice: adviceFor(cluster, machine, noneJoined),
    remedies: canBeReplaced ? [offer("replace-machine", machine)] : [],
  };
}

function onPool(cluster: Cluster, pool: MachinePool): Detection[] {
  const instances = Math.max(pool.instances, pool.replicas);
  if (pool.isDeleting || pool.machines.length > 0 || pool.nodes >= instances) return [];
  const conditions = pool.conditionsOf("ReplicasReady").filter(isNotTrue);
  return [
    {
      object: pool,
      since: latest([pool.lastProgress, cluster.initializedAt]),
      lastProgress: pool.lastProgress,
      undated: conditions.length === 0,
      waiting: WAITING,
      summary: "Instances of a machine pool run, but have not joined as Nodes",
      evidence: [
        cite(pool, `${pool.name} has ${count(instances, "instance")} and ${count(pool.nodes, "Node")}`),
        ...citeConditions(pool, conditions),
      ],
      advice:
        "Read cloud-init's log on an instance that has no Node. A pool shares one set of bootstrap data, and its join token may have expired.",
    },
  ];
}

const awaitsNode = ({ isDeleting, providerId, nodeName, hasInfrastructure, expectsNode }: Machine): boolean =>
  !isDeleting && providerId !== undefined && hasInfrastructure && !nodeName && expectsNode;

export const nodeNotJoined = defineRule({
  id: "node-not-joined",
  scope: "cluster",
  category: "node",
  explains: ["loop", "generic"],
  patience: minutes(20),
  hasRecovered: ({ nodeName }) => nodeName !== undefined,
  detect: (cluster) =>
    cluster.isDeleting
      ? []
      : [
          ...cluster.machines.filter(awaitsNode).map((machine) => onMachine(cluster, machine)),
          ...cluster.pools.flatMap((pool) => onPool(cluster, pool)),
        ],
});
