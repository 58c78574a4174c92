import { troublesOf } from "@/lib/capi/analysis/troubles";
import { policyNamedIn } from "@/lib/capi/management/admission";
import type { Cluster } from "@/lib/capi/model/cluster";
import { isDeferred, isLifecycleHook, topologyWaitsOf } from "@/lib/capi/model/rollout";
import { LABEL } from "@/lib/capi/names";
import { differ } from "@/lib/capi/versions";
import { hasReason, timesOf, type Condition } from "@/lib/kube/conditions";
import { hasLabel } from "@/lib/kube/object";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Detection } from "./rule";

export const isTopologyError = hasReason(
  "TopologyReconcileFailed",
  "ReconcileFailed",
  "ClusterClassNotReconciled",
  "InternalError",
);

/** Hooks and pending upgrades wait for other systems, which may take their time. */
const WAITING = 3;

type Block = Pick<Detection, "summary" | "advice"> & Partial<Detection>;

/** Every error has the same reason, so only the message tells one in the class from one in this cluster. */
const blamesClass = ({ reason, message = "" }: Condition): boolean =>
  reason === "ClusterClassNotReconciled" ||
  /ClusterClass is not successfully reconciled|failed to apply patches/.test(message);

/** A cause outside the cluster is named as the object, so that all the clusters that meet it share one finding. */
function errorOf(cluster: Cluster, conditions: Condition[]): Block {
  const clusterClass = cluster.clusterClass?.ref;
  if (clusterClass && conditions.some(blamesClass)) {
    return {
      owner: cluster,
      object: clusterClass,
      summary: `ClusterClass ${clusterClass.name} cannot be applied`,
      advice:
        "Repair or revert what the message names in the ClusterClass, usually a patch or a variable. If other clusters of the class are fine, look at this cluster's variables. Until then no change to its topology takes effect.",
    };
  }
  const policy = conditions.flatMap(({ message = "" }) => policyNamedIn(cluster.reader, message) ?? [])[0];
  if (policy) {
    return {
      owner: cluster,
      object: policy,
      summary: `${policy.kind} ${policy.name} denies a change to a topology`,
      advice: "Make the ClusterClass and its templates meet the policy, or exempt Cluster API's controllers from it.",
    };
  }
  return {
    summary: "The cluster's topology cannot be applied",
    advice:
      "Repair what the message names, in the Cluster's topology or in its ClusterClass. A webhook that denied the request is working: the change itself is not allowed.",
  };
}

function kindOfBlock(cluster: Cluster, conditions: Condition[], isBehind: boolean): Block | undefined {
  // During an upgrade the condition is False already, so its time does not say when the error came.
  if (conditions.some(isTopologyError)) return { ...errorOf(cluster, conditions), undated: isBehind };
  if (conditions.some(isLifecycleHook)) {
    return {
      summary: "A lifecycle hook holds up the cluster's topology",
      advice: "Ask the runtime extension, or the annotation, that the message names why it does not let go.",
      waiting: "Waiting for a lifecycle hook",
      slowness: WAITING,
    };
  }
  // A pending upgrade is normal while something else is moving or broken, and a deferred one is wanted.
  const isAtRest = troublesOf(cluster).every(({ resource }) => resource === cluster);
  if (!isBehind || !isAtRest || conditions.some(isDeferred)) return undefined;
  return {
    summary: "An upgrade of the cluster's topology does not start",
    advice:
      "Nothing in the cluster is changing. Read the message for what the upgrade waits for, then the core provider's log.",
    waiting: "Waiting for the next step of an upgrade",
    undated: true,
    slowness: WAITING,
  };
}

export const topologyBlocked = defineRule({
  id: "topology-blocked",
  scope: "cluster",
  category: "reconcile",
  explains: ["generic"],
  blocksOnlyTopology: true,
  tenantSummary: "The cluster's topology cannot be applied",
  patience: minutes(10),
  // A pause replaces the condition's reason and message.
  cannotTell: (cluster) =>
    cluster.conditionsOf("TopologyReconciled").some(hasReason("Paused", "TopologyReconciledPaused")),
  detect(cluster) {
    const conditions = topologyWaitsOf(cluster);
    if (conditions.length === 0) return [];
    const { topologyVersion } = cluster;
    const controlPlane = cluster.controlPlane?.target;
    const workers = cluster.workerGroups.filter(({ object }) => hasLabel(object, LABEL.topologyOwned));
    const behind = [controlPlane, ...workers].find((group) => differ(group?.version, topologyVersion));
    const block = kindOfBlock(cluster, conditions, behind !== undefined);
    if (!block) return [];
    // One condition stays False through a whole upgrade, so a wait is timed from the last step of any group.
    const groups = block.waiting ? [controlPlane, ...cluster.workerGroups] : [];
    const lastProgress = latest(groups.flatMap((group) => [group?.lastProgress, group?.availableAt]));
    return [
      {
        object: cluster,
        ...block,
        since: earliest(timesOf(conditions)),
        lastProgress,
        evidence: [
          ...citeConditions(cluster, conditions),
          ...(behind
            ? [cite(behind, `Is set to ${behind.version}, and the topology asks for ${topologyVersion}`)]
            : []),
        ],
        remedies: conditions.some(isTopologyError)
          ? [offer("reconcile-now", cluster, "After the repair, wake the controller: it may wait for many minutes.")]
          : [],
        blocks: cluster.isInitialized ? [] : [cluster],
      },
    ];
  },
});
