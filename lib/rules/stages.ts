// Shared by the rules about a Machine's deletion.
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import type { Deletion, DeletionStage } from "@/lib/capi/model/machine-deletion";
import { minutes } from "@/lib/kube/time";

export function machinesAt(cluster: Cluster, ...stages: DeletionStage[]): { machine: Machine; deletion: Deletion }[] {
  return cluster.machines.flatMap((machine) => {
    const { deletion } = machine;
    return deletion && stages.includes(deletion.stage) ? [{ machine, deletion }] : [];
  });
}

/** A timeout ends the wait by itself, so there is nothing to report until it should have. */
export const afterTimeout = ({ timesOutAt }: Deletion): number | undefined => timesOutAt && timesOutAt + minutes(5);
