import type { Action } from "@/lib/api/actions";
import type { ActionOutcome } from "@/lib/api/vocabulary";
import { hours, seconds } from "@/lib/kube/time";
import type { Observed } from "@/lib/remedies/observe";

/** How long an action is watched after its goal should have been reached. */
export const FOLLOW_TIME = hours(1);
/** Another replica's cache may trail the one that saw the goal reached. */
const CAME_BACK_AFTER = seconds(5);

/** `observed` is absent while the objects cannot be read. */
export function nextOutcome(action: Action, observed: Observed | undefined, now: number, until: number): ActionOutcome {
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
