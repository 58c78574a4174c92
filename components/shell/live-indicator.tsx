import { LOCKOUTS } from "@/components/account/lockouts";
import { useLockout } from "@/components/account/use-lockout";
import { useFleet } from "@/components/fleet/fleet-context";
import { isFullyRead } from "@/components/fleet/sync-status";
import type { ConnectionStatus } from "@/components/live/connection";
import { useConnectionStatus } from "@/components/live/live-provider";
import { Icon, type IconName } from "@/components/ui/icon";
import type { FleetView } from "@/lib/api/views";

interface Look {
  word: string;
  icon: IconName;
  colour?: string;
}

function lookOf(status: ConnectionStatus, { managementClusters }: FleetView): Look {
  if (status === "lost") return { word: "Offline", icon: "diamond", colour: "text-critical" };
  if (status !== "live") return { word: "Connecting", icon: "ring" };
  if (managementClusters.every(({ mode }) => mode === "dump")) return { word: "Dump", icon: "pause" };
  if (managementClusters.every(isFullyRead)) return { word: "Live", icon: "dot", colour: "text-live" };
  const seesAnything = managementClusters.some(
    ({ syncStatus }) => syncStatus === "connected" || syncStatus === "partial",
  );
  return { word: seesAnything ? "Partly live" : "No live data", icon: "triangle", colour: "text-warning" };
}

export function LiveIndicator() {
  const { word, icon, colour } = lookOf(useConnectionStatus(), useFleet());
  const lockout = useLockout();
  return (
    <p
      role="status"
      aria-label="Connection"
      className="flex items-center justify-end gap-1.5 text-xs text-muted sm:min-w-22"
    >
      <span className={colour}>
        <Icon name={icon} />
      </span>
      {lockout ? LOCKOUTS[lockout].label : word}
    </p>
  );
}
