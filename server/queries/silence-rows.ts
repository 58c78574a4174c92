import type { Silence } from "@/lib/api/silences";
import type { SilenceRow } from "@/lib/api/views";
import { compareText } from "@/lib/api/words";
import type { FleetState } from "./query";

export const offerSilence =
  ({ maySilence }: FleetState) =>
  <Row extends { id: string }>(finding: Row) => ({ ...finding, maySilence: maySilence(finding.id) });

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
