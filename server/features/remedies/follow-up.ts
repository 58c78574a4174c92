// Step four of a remedy: watch what becomes of it. All the state is in the database, so a restart loses nothing.
import { isDeepStrictEqual } from "node:util";
import type { Action } from "@/lib/api/actions";
import type { ActionOutcome } from "@/lib/api/vocabulary";
import { hours, seconds } from "@/lib/kube/time";
import { observe, type Observed } from "@/lib/remedies/observe";
import { AuditLog } from "@/server/audit/audit-log";
import { logAction } from "@/server/audit/record";
import type { Context } from "@/server/features/operation";
import { FollowUps, type FollowUp } from "./tables";

/** How long an action is watched after its goal should have been reached. */
export const FOLLOW_TIME = hours(1);
/** Another replica's cache may trail the one that saw the goal reached. */
const CAME_BACK_AFTER = seconds(5);

/** `observed` is absent while the objects cannot be read. */
function nextOutcome(action: Action, observed: Observed | undefined, now: number, until: number): ActionOutcome {
  const { outcome = "watching", at, outcomeAt = at } = action;
  // A goal that is seen reached after the follow-up period, as on a start the next day, is not credited to the action.
  if (now >= until) return outcome === "watching" ? "unknown" : outcome;
  if (!observed || outcome === "came-back") return outcome;
  if (observed.progress.every(({ done }) => done)) return "resolved";
  // Later work, such as a scale-up, may undo a step without anything being wrong.
  if (outcome === "resolved")
    return observed.hasFinding && now - Date.parse(outcomeAt) >= CAME_BACK_AFTER ? "came-back" : outcome;
  return now >= until - FOLLOW_TIME ? "still-stuck" : outcome;
}

const INTERRUPTED =
  "Outcome unknown: Refloat stopped between the intent and the result. Nothing is retried, so look at the object.";

/** A record of an earlier release has no baseline, so nothing can show that its goal was reached. */
function observeOn({ fleet, store }: Context, { action, findingIds }: FollowUp): Observed | undefined {
  return store.keys.has(action) && action.baseline
    ? observe(fleet.diagnosis, action, action.baseline, findingIds)
    : undefined;
}

export async function followUp(context: Context, now: number): Promise<void> {
  const { store, log } = context;
  for (const action of await store.table(AuditLog).giveUpOnSilent(now, INTERRUPTED)) logAction(log, action);
  for (const open of await store.table(FollowUps).open()) {
    const { action, until } = open;
    const observed = observeOn(context, open);
    const outcome = nextOutcome(action, observed, now, until);
    const isNew = outcome !== action.outcome;
    // Once it is resolved, the steps stay as they were then.
    const progress = isNew || outcome !== "resolved" ? (observed?.progress ?? action.progress) : action.progress;
    if (isNew || !isDeepStrictEqual(progress, action.progress)) {
      const outcomeAt = isNew ? new Date(now).toISOString() : action.outcomeAt;
      const updated = await store.table(FollowUps).update(action, { outcome, outcomeAt, progress });
      if (updated && isNew) logAction(log, updated, `the outcome is ${outcome}`);
    }
    if (now >= until) await store.table(FollowUps).close(action);
  }
}
