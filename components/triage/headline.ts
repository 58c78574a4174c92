import { isFullyRead } from "@/components/fleet/sync-status";
import type { FleetView, StateCounts, TriageView } from "@/lib/api/views";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { count, listNames } from "@/lib/api/words";

const totalOf = (states: StateCounts): number => Object.values(states).reduce((sum, amount) => sum + amount, 0);

/** Triage's headline, at which a tired reader may stop. It says all clear only when every other answer is ruled out. */
export function headline(triage: TriageView, fleet: FleetView, isCurrent: boolean): string {
  const trouble = knownTrouble(triage, fleet);
  if (trouble) return isCurrent ? trouble : `Last known: ${trouble}`;
  if (!isCurrent) return "The fleet’s present state is unknown";

  const unseen = fleet.managementClusters.filter((managementCluster) => !isFullyRead(managementCluster));
  if (unseen.length > 0) {
    const names = listNames(unseen.map(({ name }) => name));
    return unseen.every(({ syncStatus }) => syncStatus === "connecting")
      ? `Still reading ${names}`
      : `Cannot see all of ${names}`;
  }
  if (triage.states.unknown > 0) return `The state of ${count(triage.states.unknown, "cluster")} is unknown`;
  if (fleet.silenced > 0) return `${count(fleet.silenced, "silenced finding is", "silenced findings are")} still open`;
  const outage = pendingOutage(fleet);
  if (outage) return outage;
  if (totalOf(triage.states) === 0) return "No clusters found";
  const isPast = fleet.managementClusters.every(({ mode }) => mode === "dump");
  return `Nothing ${isPast ? "in this dump " : ""}needs attention${triage.pendingCount > 0 ? " yet" : ""}`;
}

/** The management clusters' cards show an outage at once, minutes before it is a finding. */
function pendingOutage({ managementClusters }: FleetView): string | undefined {
  const total = (field: "providersDown" | "webhooksDown") =>
    managementClusters.reduce((sum, { providers }) => sum + (providers?.[field] ?? 0), 0);
  if (total("providersDown") > 0) return `${count(total("providersDown"), "provider is", "providers are")} down`;
  return total("webhooksDown") > 0 ? `${count(total("webhooksDown"), "webhook is", "webhooks are")} down` : undefined;
}

function knownTrouble(
  { findingCount, causeCount, clustersHeldUp, states }: TriageView,
  { silenced }: FleetView,
): string | undefined {
  const one = findingCount === 1;
  if (findingCount === 0)
    return states.stuck > 0 && silenced === 0
      ? `${count(states.stuck, "cluster is", "clusters are")} stuck`
      : undefined;
  if (clustersHeldUp === 0) return `${count(findingCount, "finding")} ${one ? "needs" : "need"} attention`;
  return `${count(causeCount, "cause holds", "causes hold")} up ${count(clustersHeldUp, "cluster")}`;
}

/** Why the tab's title, the headline and the clusters' states give different numbers. Empty where they agree. */
export function explainCounts({ findingCount, causeCount, clustersHeldUp, statesHeldUp, states }: TriageView): string {
  if (clustersHeldUp === 0) return "";
  const parts = CLUSTER_STATES.flatMap((state) => (statesHeldUp[state] > 0 ? `${statesHeldUp[state]} ${state}` : []));
  const [otherStuck, otherFindings] = [states.stuck - statesHeldUp.stuck, findingCount - causeCount];
  const sentences = [
    states.stuck !== clustersHeldUp || otherStuck > 0 ? `The clusters held up are ${listNames(parts, Infinity)}.` : "",
    otherStuck > 0 &&
      `${count(otherStuck, "more cluster is", "more clusters are")} stuck but not named below, for example because of a silence or a move.`,
    otherFindings > 0 && `Of the ${findingCount} findings, ${count(otherFindings, "holds", "hold")} up no cluster yet.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
