import { Cluster } from "@/lib/capi/model/cluster";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION } from "@/lib/capi/names";
import { minutes } from "@/lib/kube/time";
import { namesakesOf } from "@/lib/moves/twins";
import { NEEDS_CONTROLLERS } from "./categories";
import { cite, citeIn, defineRule, offer, type Detection } from "./rule";
import { citeMoveBlocks } from "./wording";

function summaryOf(resource: Resource): string {
  if (resource instanceof Cluster) return `Cluster ${resource.name} is paused, so nothing in it is repaired or changed`;
  if (resource instanceof MachineDeployment && !resource.isPaused) return "Rollouts of a MachineDeployment are paused";
  return `The ${resource.kind} is paused, so its controller leaves it alone`;
}

function detectOnResource(cluster: Cluster, resource: Resource): Detection[] {
  const pause = pauseOf(resource);
  if (!pause) return [];
  const how = pause.by === "field" ? "spec.paused is true" : `It has the annotation ${ANNOTATION.paused}`;
  const waiting = resource.subtree.filter(
    ({ isBehindItsSpec, isDeleting, isPaused }) => isDeleting || (isBehindItsSpec && !isPaused),
  );
  const onlyHoldsRollouts = pause.by === "field" && resource instanceof MachineDeployment;
  const active =
    resource === cluster ? namesakesOf(cluster).twins.find(({ isPausedWhole }) => !isPausedWhole) : undefined;
  return [
    {
      object: resource,
      since: pause.since,
      undated: pause.undated,
      waiting: `The ${resource.kind} is paused`,
      severity: onlyHoldsRollouts && !resource.isRollingOut ? "info" : "warning",
      summary: active ? `Cluster ${resource.name} is a paused copy of one that runs elsewhere` : summaryOf(resource),
      evidence: [
        ...(active ? [citeIn(active, `The copy in ${active.managementCluster} is not paused`)] : []),
        cite(resource, pause.manager ? `${how}, set by ${pause.manager}` : how),
        ...(resource === cluster ? citeMoveBlocks(cluster) : []),
        ...waiting.map((object) =>
          cite(object, object.isDeleting ? "Its deletion waits" : "A change to its spec waits"),
        ),
      ],
      advice: active
        ? "Keep it paused. Do not delete it the ordinary way, which would destroy the servers that the other copy runs on."
        : "Its status is frozen, however healthy it looks. Find out who paused it and why: a move or a restore may have left a copy running elsewhere. Then resume it.",
      remedies: active ? [] : [offer("resume", resource)],
      blocks: resource.parent ? undefined : [cluster],
    },
  ];
}

export const paused = defineRule({
  id: "paused",
  scope: "cluster",
  severity: "warning",
  category: "pause",
  explains: ["missing-reference", ...NEEDS_CONTROLLERS],
  freezes: true,
  tenantSummary: "The cluster is paused, so nothing in it is repaired or changed",
  mayTellOfTwin: true,
  // Moves and backups pause on purpose, for some minutes.
  patience: minutes(30),
  detect(cluster) {
    const clusterClass = cluster.clusterClass?.target;
    // clusterctl pauses a ClusterClass along with its clusters.
    const candidates = clusterClass && !cluster.isPaused ? [...cluster.resources, clusterClass] : cluster.resources;
    return candidates.flatMap((resource) => detectOnResource(cluster, resource));
  },
});
