import { isInFullSight } from "@/components/fleet/sight";
import type { FleetView } from "@/lib/api/views";

/** There is none only when nothing is wrong and everything is in sight. */
export function titleMark({ findings, silenced, stuck, unknown, managementClusters }: FleetView): string | undefined {
  if (findings > 0) return String(findings);
  if (unknown > 0 || !managementClusters.every(isInFullSight)) return "?";
  if (silenced > 0) return "silenced";
  return stuck > 0 ? "stuck" : undefined;
}
