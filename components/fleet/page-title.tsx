"use client";

import { useConnectionStatus } from "@/components/live/live-provider";
import { LOCKOUTS, useLockout } from "@/components/live/lockout";
import type { FleetView } from "@/lib/api/views";
import { useFleet } from "./fleet-context";
import { isFullyRead } from "./sync-status";

export function PageTitle({ name }: { name: string }) {
  const fleet = useFleet();
  const isLost = useConnectionStatus() === "lost";
  const lockout = useLockout();
  const mark = lockout ? LOCKOUTS[lockout].label.toLowerCase() : isLost ? "offline" : titleMark(fleet);
  return <title>{`${mark ? `(${mark}) ` : ""}${name} · Refloat`}</title>;
}

/** The tab's title has no mark only when nothing is wrong and everything can be read. */
export function titleMark({ findings, silenced, stuck, unknown, managementClusters }: FleetView): string | undefined {
  if (findings > 0) return String(findings);
  if (unknown > 0 || !managementClusters.every(isFullyRead)) return "?";
  if (silenced > 0) return "silenced";
  return stuck > 0 ? "stuck" : undefined;
}
