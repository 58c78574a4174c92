import { count, listNames } from "@/lib/api/words";
import { hasBadNode } from "@/lib/capi/analysis/service-level";
import { troublesOf, type Trouble } from "@/lib/capi/analysis/troubles";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { MachineGroup, MachineSet } from "@/lib/capi/model/machine-group";
import { isNormal } from "@/lib/capi/model/polarity";
import type { Resource } from "@/lib/capi/model/resource";
import { differ, isBehind } from "@/lib/capi/versions";
import { isFalse, timesOf, type Condition } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Citation, type Detection } from "./rule";
import { citeWarnings } from "./wording";

const isPreflight = ({ reason, message }: Condition): boolean =>
  reason === "PreflightCheckFailed" || message?.includes("preflight check") === true;

const reportsOf = (group: MachineGroup): Condition[] => [
  ...group.conditionsOf("MachinesCreated").filter(isFalse),
  ...group.scalingConditions,
  ...group.rolloutConditions,
];

/** The version that it asks for, beside those of its Machines and their Nodes. */
function citeVersions(group: MachineGroup): Citation[] {
  const old = group.machines.filter(({ version }) => differ(version, group.version));
  const distinct = (versions: (string | undefined)[]) => listNames([...new Set(versions.flatMap((it) => it ?? []))]);
  if (old.length === 0) return [];
  const kubelets = distinct(old.map((it) => (it.isKubeletAtVersion === false ? it.kubeletVersion : undefined)));
  const machines = `${count(old.length, "Machine")} at ${distinct(old.map(({ version }) => version))}`;
  const message = `it asks for ${group.version}, and has ${machines}${kubelets && `, whose kubelet already runs ${kubelets}`}`;
  return [{ ...cite(group, `${group.name}: ${message}`), message }];
}

function detectOnGroup(cluster: Cluster, { resource: group, since, lastProgress }: Trouble): Detection[] {
  if (!(group instanceof MachineGroup) || group.desired === undefined || group.isDeleting) return [];
  if (group instanceof ControlPlane && group.isUpdating) return [];
  const top = group.parent instanceof MachineGroup ? group.parent : group;
  const isRolling = top.isRollingOut && !top.isRolloutHeld;
  if (group.replicas === group.desired && !isRolling) return [];

  const conditions = reportsOf(group);
  const reasons = conditions.filter(
    (it) => isPreflight(it) || it.type === "MachinesCreated" || it.message?.includes("blocked"),
  );
  // Workers that wait for the control plane say so, and thereby since when.
  const sets = group instanceof ControlPlane ? cluster.resources.filter((it) => it instanceof MachineSet) : [];
  const held = sets.flatMap((set) =>
    reportsOf(set)
      .filter(isPreflight)
      .slice(0, 1)
      .map((condition) => ({ set, condition })),
  );
  const heldSince = conditions.length === 0 ? earliest(held.map(({ condition }) => condition.since)) : undefined;
  return [
    {
      object: group,
      groupKey: top.key,
      since: latest([since, heldSince]),
      lastProgress: latest([lastProgress, top.lastProgress, top.availableAt]),
      waiting: `Waiting for the next step of ${top.kind} ${top.name}`,
      undated: conditions.length === 0 && heldSince === undefined,
      summary: `${top.kind} ${top.name} has stopped ${isRolling ? "rolling out" : "scaling"}`,
      evidence: [
        ...citeConditions(group, reasons),
        ...citeWarnings(cluster, [group]),
        ...citeVersions(top),
        ...citeConditions(
          group,
          conditions.filter((it) => !reasons.includes(it)),
        ),
        cite(group, `Has ${group.replicas} of ${group.desired} replicas, ${group.ready} of them ready`),
        ...held.map(({ set, condition }) => cite(set, condition)),
      ],
      advice: conditions.some(isPreflight)
        ? "Repair what the preflight check names. If the check is wrong, as when a ready managed control plane reports no version, skip that one check with the annotation machineset.cluster.x-k8s.io/skip-preflight-checks."
        : `None of its Machines reports a fault. Read the log of the controller that owns it.${held.length > 0 ? " Until it has finished, a preflight check keeps the workers from getting new Machines." : ""}`,
      remedies: conditions.some(isPreflight) ? [] : [offer("reconcile-now", group)],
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
  category: "generic",
  explains: ["unexplained"],
  patience: minutes(30),
  // While a Node is unhealthy, its Machine is the deepest trouble, although the group may be as stalled as before.
  cannotTell: ({ groups }) =>
    groups.some((group) => (group.isRollingOut || group.replicas !== group.desired) && group.machines.some(hasBadNode)),
  detect: (cluster) =>
    cluster.isDeleting
      ? []
      : [
          ...troublesOf(cluster).flatMap((trouble) => detectOnGroup(cluster, trouble)),
          ...detectOnManaged(cluster, cluster.controlPlane?.target),
        ],
});
