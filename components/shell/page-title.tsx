"use client";

import { useLockout } from "@/components/account/use-lockout";
import { useFleet } from "@/components/fleet/fleet-context";
import { isInFullSight } from "@/components/fleet/sight";
import { useConnectionStatus } from "@/components/live/live-provider";

/** The tab's title. It goes without a mark only when nothing is wrong and everything is in sight. */
export function PageTitle({ name }: { name: string }) {
  const { findings, silenced, managementClusters } = useFleet();
  const isLost = useConnectionStatus() === "lost";
  const lockout = useLockout();

  function mark(): string {
    if (lockout) return `(${lockout.replace("-", " ")}) `;
    if (isLost) return "(offline) ";
    if (findings > 0) return `(${findings}) `;
    if (!managementClusters.every(isInFullSight)) return "(?) ";
    return silenced > 0 ? "(silenced) " : "";
  }

  return <title>{`${mark()}${name} · Refloat`}</title>;
}
