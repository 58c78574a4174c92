// The Machines of a wave's cluster, as its row shows them. This reads the model, so it is only for rows that are shown.
import type { ClusterId } from "@/lib/api/clusters";
import { stageOf, tilesOf } from "@/lib/capi/analysis/rollouts";
import { groupsOf, hasReached, runningVersionsOf, typeOf } from "@/lib/capi/model/rollout";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import { modelOf } from "@/lib/diagnosis/cluster-model";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName } from "@/lib/kube/identity";

/** How many tiles fit in a row. */
const MOST_TILES = { controlPlane: 7, workers: 16 };

/** A Machine is up to date if it has reached `to`. Without `to`, its group's spec decides. */
export function machinesOf(diagnosis: DiagnosisResults, id: ClusterId, to?: string) {
  const cluster = modelOf(diagnosis, id);
  const groups = (cluster ? groupsOf(cluster) : []).map((group) => ({
    group,
    type: typeOf(group),
    staged: group.machines.map((it) => stageOf(it, to ? !hasReached(it, to) : group.isOutdated(it))),
  }));
  const stagedIn = (isControlPlane: boolean) =>
    groups.flatMap(({ type, staged }) => ((type === "control-plane") === isControlPlane ? staged : []));
  return {
    /** The tiles of the control plane, and those of the workers. */
    tiles: [tilesOf(stagedIn(true), MOST_TILES.controlPlane), tilesOf(stagedIn(false), MOST_TILES.workers)] as const,
    groups: groups.map(({ group, type, staged }) => ({
      object: displayName(group),
      type,
      /** The version in the group's spec, and those that its Nodes run. */
      asked: group.version,
      running: runningVersionsOf(group).sort(compareNaturally),
      ...tilesOf(staged),
    })),
  };
}
