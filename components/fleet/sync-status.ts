import type { ManagementClusterView } from "@/lib/api/views";

export const isFullyRead = ({ syncStatus }: ManagementClusterView): boolean => syncStatus === "connected";

/** Completes a sentence that starts with the management cluster's name. */
export const SYNC_PHRASES: Record<ManagementClusterView["syncStatus"], string> = {
  connected: "is being read",
  connecting: "is still being read",
  partial: "can be read only in part",
  lost: "cannot be read",
};
