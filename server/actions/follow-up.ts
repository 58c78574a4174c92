// Step four of a remedy: watch what becomes of it. All the state is in the database, so a restart loses nothing.
import { clusterIdOf } from "@/lib/api/vocabulary";
import { isFolded, isReadable } from "@/lib/diagnosis/absence";
import type { Fleet } from "@/server/fleet/fleet";
import type { FollowUp } from "@/server/store/follow-ups";
import { logAction } from "./audit-record";
import type { ActionContext } from "./context";
import { nextOutcome, type FindingStatus } from "./outcome";

const INTERRUPTED =
  "Outcome unknown: Refloat stopped between the intent and the result. Nothing is retried, so look at the object.";

function findingStatusOf({ sources, diagnosis }: Fleet, { action, findingIds }: FollowUp): FindingStatus {
  const { managementCluster, cluster, inMemory } = action;
  const isOurs = sources.some(({ name, mode }) => name === managementCluster && (mode !== "live") === inMemory);
  if (!isOurs || !diagnosis.hasDiagnosed(managementCluster)) return "unseen";

  const findings = diagnosis.findings().filter(({ id }) => findingIds.includes(id));
  if (findings.length > 0) return findings.every(({ stale }) => stale) ? "unseen" : "open";

  const place = clusterIdOf(managementCluster, cluster);
  if (findingIds.some((id) => isFolded(diagnosis, place, id))) return "open";
  return diagnosis.isSettled && isReadable(diagnosis, place) ? "gone" : "unseen";
}

export async function followUp({ fleet, store, log }: ActionContext, now: number): Promise<void> {
  for (const action of await store.audit.giveUpOnSilent(now, INTERRUPTED)) logAction(log, action);
  for (const open of await store.followUps.open()) {
    const outcome = nextOutcome(open.action, findingStatusOf(fleet, open), now, open.until);
    const concluded = outcome !== open.action.outcome && (await store.followUps.conclude(open.action, outcome, now));
    if (concluded) logAction(log, concluded, `the outcome is ${outcome}`);
    if (now >= open.until) await store.followUps.close(open.action);
  }
}
