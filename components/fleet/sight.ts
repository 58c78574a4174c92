import type { ManagementClusterView } from "@/lib/api/views";

export const isInFullSight = ({ sight }: ManagementClusterView): boolean => sight === "connected";

/** Completes a sentence that starts with the management cluster's name. */
export const SIGHT_PHRASES: Record<ManagementClusterView["sight"], string> = {
  connected: "is being read",
  connecting: "is still being read",
  partial: "can be read only in part",
  lost: "cannot be read",
};
