import type { Cluster } from "@/lib/capi/cluster";
import { LABEL } from "@/lib/capi/names";
import { troublesOf } from "@/lib/capi/troubles";
import { differ } from "@/lib/capi/versions";
import { hasReason, isNotTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { hasLabel } from "@/lib/kube/object";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Detection } from "./rule";

const isError = hasReason("TopologyReconcileFailed", "ReconcileFailed", "ClusterClassNotReconciled", "InternalError");

/** In v1.13 a blocking hook has the ordinary reason of an upgrade, and only the message tells. */
const isHook = ({ reason, message = "" }: Condition): boolean =>
  reason === "LifecycleHookBlocking" || /hooks? (are|is) blocking/.test(message);

const isDeferred = ({ reason = "", message = "" }: Condition): boolean =>
  /deferred|hold-upgrade/i.test(`${reason} ${message}`);

/** Hooks and pending upgrades wait for other systems, which may take their time. */
const WAITING = 3;

function kindOfBlock(
  cluster: Cluster,
  conditions: Condition[],
  isBehind: boolean,
): Pick<Detection, "summary" | "advice" | "slowness"> | undefined {
  if (conditions.some(isError)) {
    return {
      summary: "The cluster's topology cannot be applied",
      advice:
        "Repair what the message names, in the Cluster's topology or in its ClusterClass. A webhook that denied the request is working: the change itself is not allowed.",
    };
  }
  if (conditions.some(isHook)) {
    return {
      summary: "A lifecycle hook holds up the cluster's topology",
      advice: "Ask the runtime extension, or the annotation, that the message names why it does not let go.",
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
    slowness: WAITING,
  };
}

export const topologyBlocked = defineRule({
  id: "topology-blocked",
  scope: "cluster",
  severity: "warning",
  patience: minutes(10),
  detect(cluster) {
    const conditions = cluster.conditionsOf("TopologyReconciled").filter(isNotTrue);
    if (conditions.length === 0) return [];
    const { topologyVersion } = cluster;
    const controlPlane = cluster.controlPlane?.target;
    const workers = cluster.workerGroups.filter(({ object }) => hasLabel(object, LABEL.topologyOwned));
    const behind = [controlPlane, ...workers].find((group) => differ(group?.version, topologyVersion));
    const block = kindOfBlock(cluster, conditions, behind !== undefined);
    if (!block) return [];
    // One condition stays False through a whole upgrade, so a wait is timed from the last step of any group.
    const lastStep =
      block.slowness && latest([controlPlane, ...cluster.workerGroups].map((group) => group?.lastProgress));
    return [
      {
        ...block,
        object: cluster,
        since: latest([earliest(timesOf(conditions)), lastStep]),
        evidence: [
          ...citeConditions(cluster, conditions),
          ...(behind
            ? [cite(behind, `Is set to ${behind.version}, and the topology asks for ${topologyVersion}`)]
            : []),
        ],
        holdsUp: cluster.isInitialized ? [] : [cluster],
      },
    ];
  },
});
