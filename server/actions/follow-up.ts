// Step four of a remedy: watch what becomes of it. All the state is in the database, so a restart loses nothing.
import { isDeepStrictEqual } from "node:util";
import { observe, type Observed } from "@/lib/remedies/observe";
import type { Fleet } from "@/server/fleet/fleet";
import type { FollowUp } from "@/server/store/follow-ups";
import { logAction } from "./audit-record";
import type { ActionContext } from "./context";
import { nextOutcome } from "./outcome";

const INTERRUPTED =
  "Outcome unknown: Refloat stopped between the intent and the result. Nothing is retried, so look at the object.";

/** A record of an earlier release has no baseline, so nothing can show that its goal was reached. */
function observeOn(fleet: Fleet, { action, findingIds }: FollowUp): Observed | undefined {
  const isOurs = fleet.isInMemory(action.managementCluster) === action.inMemory;
  return isOurs && action.baseline ? observe(fleet.diagnosis, action, action.baseline, findingIds) : undefined;
}

export async function followUp({ fleet, store, log }: ActionContext, now: number): Promise<void> {
  for (const action of await store.audit.giveUpOnSilent(now, INTERRUPTED)) logAction(log, action);
  for (const open of await store.followUps.open()) {
    const { action, until } = open;
    const observed = observeOn(fleet, open);
    const outcome = nextOutcome(action, observed, now, until);
    const isNew = outcome !== action.outcome;
    // Once it is resolved, the steps stay as they were then.
    const progress = isNew || outcome !== "resolved" ? (observed?.progress ?? action.progress) : action.progress;
    if (isNew || !isDeepStrictEqual(progress, action.progress)) {
      const outcomeAt = isNew ? new Date(now).toISOString() : action.outcomeAt;
      const updated = await store.followUps.update(action, { outcome, outcomeAt, progress });
      if (updated && isNew) logAction(log, updated, `the outcome is ${outcome}`);
    }
    if (now >= until) await store.followUps.close(action);
  }
}
