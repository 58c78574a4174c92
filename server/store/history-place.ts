import type { ClusterId } from "@/lib/api/clusters";
import type { PlaceColumns } from "./tables";

/** `inMemory`: on a dump or the demo, whose history is kept apart from a live namesake's. */
export type HistoryPlace = ClusterId & { inMemory: boolean };

export const placeColumns = ({ managementCluster, inMemory, namespace, name }: HistoryPlace): PlaceColumns => ({
  management_cluster: managementCluster,
  in_memory: Number(inMemory),
  namespace,
  cluster_name: name,
});
