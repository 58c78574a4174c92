// The Machines of a wave's cluster, as its row shows them. This reads the model, so it is only for rows that are shown.
import type { ClusterId } from "@/lib/api/clusters";
import type { WaveGroup, WaveRow } from "@/lib/api/views";
import { stageOf, tilesOf } from "@/lib/capi/analysis/rollouts";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { groupsOf, hasReached, runningVersionsOf, typeOf } from "@/lib/capi/model/rollout";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName } from "@/lib/kube/identity";

/** What fits a row. */
const MOST_TILES = { controlPlane: 7, workers: 16 };

/** A Machine is up to date if it has reached `to`. Without `to`, its group's spec decides. */
export function machinesOf(
  diagnosis: DiagnosisResults,
  { managementCluster, namespace, name }: ClusterId,
  to?: string,
): { tiles: WaveRow["tiles"]; groups: WaveGroup[] } {
  const reader = diagnosis.reader(managementCluster);
  const cluster = reader && readCluster(reader, namespace, name);
  const groups = (cluster ? groupsOf(cluster) : []).map((group) => ({
    group,
    type: typeOf(group),
    staged: group.machines.map((it) => stageOf(it, to ? !hasReached(it, to) : group.isOutdated(it))),
  }));
  const stagedIn = (isControlPlane: boolean) =>
    groups.flatMap(({ type, staged }) => ((type === "control-plane") === isControlPlane ? staged : []));
  return {
    tiles: [tilesOf(stagedIn(true), MOST_TILES.controlPlane), tilesOf(stagedIn(false), MOST_TILES.workers)],
    groups: groups.map(({ group, type, staged }) => ({
      object: displayName(group),
      type,
      asked: group.version,
      running: runningVersionsOf(group).sort(compareNaturally),
      ...tilesOf(staged),
    })),
  };
}
