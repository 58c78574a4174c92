import { Cluster } from "@/lib/capi/model/cluster";
import { MachineDeployment } from "@/lib/capi/model/machine-group";
import { pauseOf } from "@/lib/capi/model/pause";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION } from "@/lib/capi/names";
import { refTo } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { faultsOf, markedPartsOfClass } from "@/lib/moves/completeness";
import { isLeftoverOf } from "@/lib/moves/leftovers";
import { isResumable, whyNotYet } from "@/lib/moves/resumable";
import { namesakesOf } from "@/lib/moves/twins";
import { NEEDS_CONTROLLERS } from "./categories";
import { cite, citeIn, defineRule, offer, type Citation, type Detection } from "./rule";
import { citeMoveBlocks } from "./wording";

function summaryOf(resource: Resource): string {
  if (resource instanceof Cluster) return `Cluster ${resource.name} is paused, so nothing in it is repaired or changed`;
  if (resource instanceof MachineDeployment && !resource.isPaused) return "Rollouts of a MachineDeployment are paused";
  return `The ${resource.kind} is paused, so its controller leaves it alone`;
}

const FAULTS_CITED = 5;

/** Why it must stay paused. */
interface Obstacle {
  summary?: string;
  evidence: Citation[];
  advice: string;
}

function asLeftover(resource: Resource, twin: Cluster): Obstacle {
  const [runs, state] = twin.isPausedWhole
    ? ["has since run", "ran after this one was paused, and is now paused too"]
    : ["runs", "is not paused"];
  return {
    summary:
      resource instanceof Cluster
        ? `Cluster ${resource.name} is a paused copy of one that ${runs} elsewhere`
        : undefined,
    evidence: [citeIn(twin, `The copy in ${twin.managementCluster} ${state}`)],
    advice:
      "Keep it paused. Do not delete it the ordinary way, which would destroy the servers that the other copy runs on.",
  };
}

function obstacleTo(cluster: Cluster, resource: Resource): Obstacle | undefined {
  if (resource === cluster.clusterClass?.target) {
    const evidence = markedPartsOfClass(cluster.reader, resource).map((part) =>
      cite(refTo(part), "It is marked delete-for-move"),
    );
    const advice = "Keep it paused. A move was deleting it, so restore it from the move's target first.";
    return evidence.length > 0 ? { evidence, advice } : undefined;
  }
  const live = namesakesOf(cluster).twins.find((twin) => isLeftoverOf(cluster, twin));
  if (live) return asLeftover(resource, live);
  if (isResumable(cluster)) return undefined;
  const faults = faultsOf(cluster).slice(0, FAULTS_CITED);
  return {
    evidence: faults.map((fault) => cite(cluster, fault)),
    advice:
      faults.length > 0
        ? "Do not resume it yet: the cluster lacks parts, which its controllers would replace or delete. Restore them, or find the copy that a move left whole."
        : (whyNotYet(cluster) ??
          "Do not resume it yet. Another management cluster has a cluster of this name that may be a copy, and that runs or differs from it."),
  };
}

function detectOnResource(cluster: Cluster, resource: Resource): Detection[] {
  const pause = pauseOf(resource);
  if (!pause) return [];
  const how = pause.by === "field" ? "spec.paused is true" : `It has the annotation ${ANNOTATION.paused}`;
  const waiting = resource.subtree.filter(
    ({ isBehindItsSpec, isDeleting, isPaused }) => isDeleting || (isBehindItsSpec && !isPaused),
  );
  const onlyHoldsRollouts = pause.by === "field" && resource instanceof MachineDeployment;
  const obstacle = obstacleTo(cluster, resource);
  return [
    {
      object: resource,
      since: pause.since,
      undated: pause.undated,
      waiting: `The ${resource.kind} is paused`,
      severity: onlyHoldsRollouts && !resource.isRollingOut ? "info" : undefined,
      summary: obstacle?.summary ?? summaryOf(resource),
      evidence: [
        ...(obstacle?.evidence ?? []),
        cite(resource, pause.manager ? `${how}, set by ${pause.manager}` : how),
        ...(resource === cluster ? citeMoveBlocks(cluster) : []),
        ...waiting.map((object) =>
          cite(object, object.isDeleting ? "Its deletion waits" : "A change to its spec waits"),
        ),
      ],
      advice:
        obstacle?.advice ??
        "Its status is frozen, however healthy it looks. Find out who paused it and why: a move or a restore may have left a copy running elsewhere. Then resume it.",
      remedies: obstacle ? [] : [offer("resume", resource)],
      blocks: resource.parent ? undefined : [cluster],
    },
  ];
}

export const paused = defineRule({
  id: "paused",
  scope: "cluster",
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
