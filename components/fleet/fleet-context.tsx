import { createContext, use, type ReactNode } from "react";
import { useView } from "@/components/live/use-view";
import { FLEET_VIEW } from "@/components/live/view-key";
import { Pending } from "@/components/ui/notice";
import type { FleetView, ManagementClusterView } from "@/lib/api/views";
import { shortName } from "./short-name";

const FleetContext = createContext<FleetView | undefined>(undefined);

/** Every duration on a page needs the fleet view, so they share one subscription. */
export function FleetProvider({ children }: { children: ReactNode }) {
  const { data, error } = useView(FLEET_VIEW);
  return data ? <FleetContext value={data}>{children}</FleetContext> : <Pending what="the fleet" error={error} />;
}

export function useFleet(): FleetView {
  const fleet = use(FleetContext);
  if (!fleet) throw new Error("This component needs a FleetProvider above it.");
  return fleet;
}

export const useManagementCluster = (name: string | undefined): ManagementClusterView | undefined =>
  useFleet().managementClusters.find((managementCluster) => managementCluster.name === name);

export function useShortName(): (managementCluster: string) => string {
  const all = useFleet().managementClusters.map(({ name }) => name);
  return (managementCluster) => shortName(managementCluster, all);
}
