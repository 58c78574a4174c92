// Whether the controllers have seen a cluster's present spec. Until they have, its status describes an earlier one.
import { listNames } from "@/lib/api/words";
import { rolloutsOf } from "@/lib/capi/analysis/rollouts";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { MachineGroup } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { awaitsVersion, followsTopology, groupsOf, laggingVersionsOf, topologyOf } from "@/lib/capi/model/rollout";
import { CAPI_GROUP } from "@/lib/capi/names";
import { isTrue } from "@/lib/kube/conditions";
import { listAt, numberAt, textAt } from "@/lib/kube/fields";
import { nameOf } from "@/lib/kube/identity";

/** A provider need not report `observedGeneration`. Cluster API's own kinds always do. */
function hasUnseenSpec(resource: Resource): boolean {
  const isSilent =
    resource.group === CAPI_GROUP && numberAt(resource.object, "status.observedGeneration") === undefined;
  return isSilent || resource.isBehindItsSpec;
}

/** The Cluster's own `observedGeneration` comes from another controller than the one that applies its topology. */
function isTopologyApplied(cluster: Cluster): boolean {
  const { object } = cluster;
  const generations = ["status.conditions", "status.v1beta2.conditions"]
    .flatMap((path) => listAt(object, path))
    .filter((condition) => textAt(condition, "type") === "TopologyReconciled")
    .flatMap((condition) => numberAt(condition, "observedGeneration") ?? []);
  const conditions = cluster.conditionsOf("TopologyReconciled");
  return (
    conditions.length > 0 &&
    conditions.every(isTrue) &&
    generations.every((seen) => seen >= (object.metadata.generation ?? 0))
  );
}

/** Before Cluster API v1.9 no condition has a generation, so the groups are compared with the topology too. */
function unappliedTopology(cluster: Cluster): string | undefined {
  const groups = groupsOf(cluster).filter((group) => followsTopology(cluster, group));
  const lagging = groups.find((group) => {
    const replicas = numberAt(topologyOf(cluster, group).entry, "replicas");
    return (
      awaitsVersion(cluster, group) || (replicas !== undefined && replicas !== numberAt(group.object, "spec.replicas"))
    );
  });
  if (lagging) return `The topology has not reached ${nameOf(lagging)}`;
  const workers = ["machineDeployments", "machinePools"].flatMap((kind) =>
    listAt(cluster.object, `spec.topology.workers.${kind}`),
  );
  if (groups.length !== workers.length + 1) return "The topology's groups are not yet those that exist";
  const clusterClass = cluster.clusterClass?.target;
  if (!clusterClass || cluster.reader.visibility(clusterClass, clusterClass.namespace) !== "listed")
    return "Its ClusterClass cannot be read";
  if (hasUnseenSpec(clusterClass)) return "The controllers have not seen the present spec of its ClusterClass";
  return isTopologyApplied(cluster) ? undefined : "The present topology has not been applied";
}

/** Names the first group that has old Nodes. A MachinePool need not report a rollout while it replaces them. */
export function oldNodesIn(groups: readonly MachineGroup[]): string | undefined {
  const group = groups.find((it) => laggingVersionsOf(it).length > 0);
  return group && `${nameOf(group)} still has Nodes at ${listNames(laggingVersionsOf(group))}`;
}

/** What the controllers still have to apply. Undefined once every controller has seen the spec, and the cluster matches it. */
export function whatIsUnapplied(cluster: Cluster): string | undefined {
  const [rollout] = rolloutsOf(cluster).filter(({ type }) => type !== "topology");
  if (rollout) return rollout.step;
  const unseen = cluster.resources.find(hasUnseenSpec);
  if (unseen) return `The controllers have not seen the present spec of ${nameOf(unseen)}`;
  const [trouble] = troublesOf(cluster);
  if (trouble) return `${nameOf(trouble.resource)}: ${trouble.health.label}`;
  return (
    oldNodesIn(groupsOf(cluster)) ?? (cluster.topologyVersion === undefined ? undefined : unappliedTopology(cluster))
  );
}
