import { isFullyRead } from "@/components/fleet/sync-status";
import type { FleetView } from "@/lib/api/views";

/** The tab's title has no mark only when nothing is wrong and everything can be read. */
export function titleMark({ findings, silenced, stuck, unknown, managementClusters }: FleetView): string | undefined {
  if (findings > 0) return String(findings);
  if (unknown > 0 || !managementClusters.every(isFullyRead)) return "?";
  if (silenced > 0) return "silenced";
  return stuck > 0 ? "stuck" : undefined;
}
