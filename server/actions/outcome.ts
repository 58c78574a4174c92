import type { Action } from "@/lib/api/actions";
import type { ActionOutcome } from "@/lib/api/vocabulary";
import { hours, minutes, seconds } from "@/lib/kube/time";

export const FOLLOW_TIME = hours(1);
const STILL_STUCK_AFTER = minutes(5);
/** Another replica's cache may trail the one that saw the finding go. */
const CAME_BACK_AFTER = seconds(5);

/** `unseen`: the findings are stale, or are absent only from a cluster that cannot be read. */
export type FindingStatus = "open" | "gone" | "unseen";

export function nextOutcome(action: Action, findingStatus: FindingStatus, now: number, until: number): ActionOutcome {
  const { outcome = "watching", at, outcomeAt = at } = action;
  // A finding that closes after the follow-up period, as on a start the next day, is not credited to the action.
  if (now >= until) return outcome === "watching" ? "unknown" : outcome;
  if (findingStatus === "unseen" || outcome === "came-back") return outcome;
  if (findingStatus === "gone") return "resolved";
  if (outcome === "resolved") return now - Date.parse(outcomeAt) >= CAME_BACK_AFTER ? "came-back" : outcome;
  return now - Date.parse(at) >= STILL_STUCK_AFTER ? "still-stuck" : outcome;
}
