import type { Finding } from "@/lib/api/findings";
import type { Silence } from "@/lib/api/silences";
import type { SilenceRow } from "@/lib/api/views";
import { compareText } from "@/lib/api/words";
import { withIncident } from "./history-marks";
import type { FleetState } from "./query";

export const offerSilence =
  (fleet: FleetState) =>
  <Row extends Pick<Finding, "id" | "managementCluster" | "object" | "dueAt">>(finding: Row) => ({
    ...withIncident(fleet)(finding),
    maySilence: fleet.maySilence(finding.id),
  });

/** They still apply if their finding returns, so they must be seen and can be lifted. The newest come first. */
export function silencesWithoutFinding(
  { diagnosis, silences, scope, maySilence }: FleetState,
  passes: (silence: Silence) => boolean = () => true,
): SilenceRow[] {
  if (silences.size === 0) return [];
  const open = new Set(diagnosis.findings().map(({ id }) => id));
  return [...silences.values()]
    .filter(
      ({ findingId, managementCluster, object }) => !open.has(findingId) && scope.seesObject(managementCluster, object),
    )
    .filter(passes)
    .sort((a, b) => compareText(b.createdAt, a.createdAt))
    .map(({ clusterIds, ...silence }) => ({ ...silence, mayLift: maySilence(silence.findingId) }));
}
