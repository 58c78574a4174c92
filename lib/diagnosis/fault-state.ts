import type { Fault } from "./fault";

/** A fault with its clock, like the state of a Prometheus alert: pending until `dueAt`, and due after that. */
export interface FaultState {
  fault: Fault;
  since: number;
  /** Nothing records the start, and Refloat did not see it. So it began at `since` or later: "for at most 5 min". */
  sinceIsLowerBound?: boolean;
  /** When Refloat first saw it. */
  seenAt: number;
  /** It is not due before this, because of something that Refloat saw, such as a cause that was just repaired. */
  delayedUntil?: number;
  /** Set if `since` is inherited: when it began on its own Machine. Remedies wait for the patience from then. */
  ownSince?: number;
  recurrence?: Recurrence;
  /** The impact of an open finding has changed. Its severity follows at this time, unless that was a blip. */
  severityChangesAt?: number;
  dueAt: number;
  isDue: boolean;
  /** Its evidence cannot be read, so this is its last known state. */
  stale: boolean;
  /** When its rule stopped detecting it. It is then either unrecovered or cleared. */
  undetectedAt?: number;
  /** Nothing shows yet that it is over. */
  isUnrecovered?: boolean;
  /** When the objects showed that it is over. */
  clearedAt?: number;
  /** Its Machine was deleted while it had the fault, so the replacement may meet it again. */
  isMachineGone?: boolean;
  /** It was an open finding at the last evaluation. */
  wasOpen?: boolean;
  /** It comes from a wider scope, and holds up the whole cluster. */
  isOuter?: boolean;
}

/** Kept from a fault's first return on. */
export interface Recurrence {
  /** How often it has come back after a recovery, or on a Machine's replacement. */
  returns: number;
  returnedAt: number;
  /** How much of its patience it had used up when it last returned. */
  lasted: number;
  /** The longest that it has looked recovered before coming back. */
  longestGap: number;
}

/** All that one evaluation passes on to the next. It is plain data, so it can be stored across a restart. */
export interface Memory {
  /** Every fault that has begun, due or not, with the id of the finding that it belongs to or folds under. */
  states: (FaultState & { findingId: string })[];
  /** Faults that have ended lately, and whose clocks may still matter. */
  remembered: FaultState[];
}

export const isCleared = ({ clearedAt }: FaultState): boolean => clearedAt !== undefined;

/** A fault that has come back before is expected to do so again, so it counts between two spells too. */
export const stillCounts = (state: FaultState): boolean => !isCleared(state) || (state.recurrence?.returns ?? 0) > 0;
