import type { FleetView, ManagementClusterView } from "@/lib/api/views";
import { listNames } from "@/lib/api/words";

export const isFullyRead = ({ syncStatus }: ManagementClusterView): boolean => syncStatus === "connected";

/** Completes a sentence that starts with the management cluster's name. */
export const SYNC_PHRASES: Record<ManagementClusterView["syncStatus"], string> = {
  connected: "is being read",
  connecting: "is still being read",
  partial: "can be read only in part",
  lost: "cannot be read",
};

/** "ap-south cannot be read". Empty if every management cluster can be read. */
export const describeUnreadable = ({ managementClusters }: FleetView): string =>
  listNames(
    managementClusters
      .filter((managementCluster) => !isFullyRead(managementCluster))
      .map(({ name, syncStatus }) => `${name} ${SYNC_PHRASES[syncStatus]}`),
  );
