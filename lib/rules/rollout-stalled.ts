import { troublesOf, type Trouble } from "@/lib/capi/analysis/troubles";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { MachineGroup } from "@/lib/capi/model/machine-group";
import { isNormal } from "@/lib/capi/model/polarity";
import type { Resource } from "@/lib/capi/model/resource";
import { isBehind } from "@/lib/capi/versions";
import { isFalse, timesOf } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { hasBadNode } from "./node-unhealthy";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { citeWarnings, severityOn } from "./wording";

function detectOnGroup(cluster: Cluster, { resource: group, since, lastProgress }: Trouble): Detection[] {
  if (!(group instanceof MachineGroup) || group.desired === undefined || group.isDeleting) return [];
  if (group instanceof ControlPlane && group.isUpdating) return [];
  const top = group.parent instanceof MachineGroup ? group.parent : group;
  const isRolling = top.isRollingOut && !top.isRolloutHeld;
  if (group.replicas === group.desired && !isRolling) return [];

  const refusals = group.conditionsOf("MachinesCreated").filter(isFalse);
  const conditions = [...refusals, ...group.scalingConditions, ...group.rolloutConditions];
  const isHeldByPreflight = conditions.some(
    ({ reason, message }) => reason === "PreflightCheckFailed" || message?.includes("preflight check"),
  );
  return [
    {
      object: group,
      groupKey: top.key,
      since,
      lastProgress: latest([lastProgress, top.lastProgress, top.availableAt]),
      unblockedAt: latest([cluster.resumedAt, group.unblockedAt, top.unblockedAt]),
      waiting: `Waiting for the next step of ${top.kind} ${top.name}`,
      undated: conditions.length === 0,
      severity: severityOn(group),
      summary: `${top.kind} ${top.name} has stopped ${isRolling ? "rolling out" : "scaling"}, and no Machine is to blame`,
      evidence: [
        ...citeConditions(group, conditions),
        cite(group, `Has ${group.replicas} of ${group.desired} replicas, ${group.ready} of them ready`),
        ...citeWarnings(cluster, [group]),
      ],
      advice: isHeldByPreflight
        ? "Repair what the preflight check names. If the check is wrong, as when a ready managed control plane reports no version, skip that one check with the annotation machineset.cluster.x-k8s.io/skip-preflight-checks."
        : "Read the message and the Events, then the log of the controller that owns this object.",
      blocks: [top],
    },
  ];
}

/** A cloud shows no steps on the way, and may upgrade every node pool before it reports the new version. */
const MANAGED_SLOWNESS = 4;

function detectOnManaged(cluster: Cluster, controlPlane: ControlPlane | undefined): Detection[] {
  if (!controlPlane?.isUpdating || controlPlane.isDeleting) return [];
  const { kind, name, runningVersion, version, updateConditions, subtree } = controlPlane;
  const abnormal = (resource: Resource) => resource.conditions.filter((condition) => !isNormal(condition));
  const began = earliest(timesOf(updateConditions)) ?? earliest(timesOf(subtree.flatMap(abnormal)));
  return [
    {
      object: controlPlane,
      groupKey: controlPlane.key,
      since: began,
      mayBeNew: true,
      unblockedAt: cluster.resumedAt,
      waiting: `Waiting for the provider to update ${kind} ${name}`,
      slowness: MANAGED_SLOWNESS,
      summary: `The update of ${kind} ${name} does not finish`,
      evidence: [
        ...(isBehind(runningVersion, version)
          ? [cite(controlPlane, `Runs ${runningVersion}, and should run ${version}`)]
          : []),
        ...subtree.flatMap((resource) => citeConditions(resource, abnormal(resource))),
        ...citeWarnings(cluster, subtree),
      ],
      advice:
        "Look at the update where the control plane runs, such as in the cloud's console. Then read the provider's log.",
      blocks: [controlPlane],
    },
  ];
}

export const rolloutStalled = defineRule({
  id: "rollout-stalled",
  scope: "cluster",
  severity: "warning",
  category: "generic",
  explains: ["unexplained"],
  patience: minutes(30),
  // While a Node is unhealthy, its Machine is the deepest trouble, although the group may be as stalled as before.
  cannotTell: ({ workerGroups, controlPlane }) =>
    [controlPlane?.target, ...workerGroups].some(
      (group) => group && (group.isRollingOut || group.replicas !== group.desired) && group.machines.some(hasBadNode),
    ),
  detect: (cluster) =>
    cluster.isDeleting
      ? []
      : [
          ...troublesOf(cluster).flatMap((trouble) => detectOnGroup(cluster, trouble)),
          ...detectOnManaged(cluster, cluster.controlPlane?.target),
        ],
});
