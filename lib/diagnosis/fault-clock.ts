// When a fault began and when it falls due, from the objects' timestamps and from what Refloat saw before.
import { latest, minutes } from "@/lib/kube/time";
import type { Fault } from "./fault";
import { isCleared, type FaultState } from "./fault-state";
import { confirmationOf, countsFrom, recurrenceOf } from "./recurrence";

export interface EvaluationTime {
  now: number;
  /** Absent while Refloat is watching. After a gap, when it last was. At the very first look, -Infinity. */
  unwatchedSince?: number;
  /** Whether the objects already had this timestamp when Refloat last saw them, without the fault that it now dates. */
  wasSeenBefore?: (time: number) => boolean;
}

/** After this long without watching, a fault that looks the same may have ended and begun again. */
const LONG_ABSENCE = minutes(15);
/** How long work is given after a resume or an edit that Refloat did not see. */
const AFTER_UNBLOCKING = minutes(10);
/** How long a change may take from a controller to Refloat. */
const WATCH_LAG = minutes(1);

type Clock = Pick<FaultState, "since" | "sinceIsLowerBound" | "seenAt" | "delayedUntil" | "ownSince" | "recurrence">;

function firstSeen(fault: Fault, { now, unwatchedSince, wasSeenBefore }: EvaluationTime): Clock {
  const { since = now, undated, occurrences, unblockedAt, patience } = fault;
  if (unwatchedSince === undefined) {
    // A new message on a condition that has long been False must not take that condition's age.
    const isInherited = occurrences === undefined && since < now - WATCH_LAG && wasSeenBefore?.(since);
    return { since: undated || isInherited ? now : since, seenAt: now };
  }
  const unblockedUntil = (unblockedAt ?? -Infinity) + Math.min(patience, AFTER_UNBLOCKING);
  return {
    since: undated && Number.isFinite(unwatchedSince) ? Math.max(since, unwatchedSince) : since,
    sinceIsLowerBound: undated && fault.since !== undefined,
    seenAt: now,
    delayedUntil: unblockedUntil > now ? unblockedUntil : undefined,
  };
}

function stillSeen(fault: Fault, before: FaultState, time: EvaluationTime): Clock {
  const { now, unwatchedSince = now } = time;
  const { since, seenAt, delayedUntil, ownSince, recurrence, isDue } = before;
  const wasAwayLong = now - unwatchedSince > LONG_ABSENCE;
  const looksNew = (fault.since ?? -Infinity) > unwatchedSince;
  if (wasAwayLong && looksNew && !isDue) return firstSeen(fault, time);
  // A passing error must not fall due on the clock of the long wait that it interrupts.
  const hasTurnedIntoError = !isDue && before.fault.waiting !== undefined && fault.waiting === undefined;
  // Nor may a passing message open a finding of its own, by taking its cluster out of one that several share.
  const hasLeftFinding = isDue && before.fault.id !== fault.id;
  return {
    since,
    sinceIsLowerBound: before.sinceIsLowerBound || (wasAwayLong && (looksNew || fault.undated)),
    seenAt,
    ownSince,
    recurrence,
    delayedUntil:
      hasTurnedIntoError || hasLeftFinding ? latest([delayedUntil, now + confirmationOf(fault)]) : delayedUntil,
  };
}

function returned(fault: Fault, { state: before, isClosed }: Predecessor, time: EvaluationTime): Clock {
  const fresh = firstSeen(fault, time);
  const recurrence = recurrenceOf(fault, before, before.isDue && !isClosed, time.now);
  // A finding that has closed has told its start and its end, and one brief spell before this may have been unrelated.
  const wasBrief = isCleared(before) && recurrence.lasted < confirmationOf(fault);
  if (isClosed || (wasBrief && before.ownSince === undefined && !before.isMachineGone)) return { ...fresh, recurrence };
  const isOnAnotherMachine = before.fault.recovery?.machine !== fault.recovery?.machine;
  const { since, sinceIsLowerBound, seenAt, delayedUntil, ownSince } = before;
  const start = { since, sinceIsLowerBound, seenAt, delayedUntil, recurrence };
  return { ...start, ownSince: isOnAnotherMachine ? fresh.since : ownSince };
}

/** Gives the state with its `dueAt` and `isDue` worked out again. */
export function timed(state: Omit<FaultState, "dueAt" | "isDue">, now: number): FaultState {
  const { patience, notBefore = -Infinity } = state.fault;
  const dueAt = Math.max(countsFrom(state) + patience, notBefore, state.delayedUntil ?? -Infinity);
  // A rule without patience does not wait for a clock that runs ahead of ours either.
  return { ...state, dueAt, isDue: dueAt <= now || (patience === 0 && notBefore <= now) };
}

/** A replacement that is still starting must not be offered for deletion because its predecessor's fault is old. */
export const offersRemediesAt = ({ ownSince = -Infinity, fault }: FaultState): number => ownSince + fault.patience;

/** Work that has had a result since the fault began is not stuck, so that fault is over. */
export const hasProgressed = ({ lastProgress = -Infinity }: Fault, { since, ownSince }: FaultState): boolean =>
  lastProgress > since && ownSince === undefined;

/** Keeps an open finding's severity until another impact has lasted, so that a sibling that flaps pages only once. */
function steadySeverity(fault: Fault, before: FaultState | undefined, now: number): Partial<FaultState> {
  const severity = before?.fault.severity ?? fault.severity;
  const followsImpact = fault.impact !== undefined && before?.fault.impact !== undefined;
  if (!before?.isDue || !followsImpact || severity === fault.severity) return {};
  const isRising = fault.severity === "critical";
  const { severityChangesAt = now + (isRising ? confirmationOf(fault) : fault.patience) } = before;
  const impact = isRising ? before.fault.impact : fault.impact;
  return severityChangesAt > now ? { severityChangesAt, fault: { ...fault, severity, impact } } : {};
}

/** The state that a fault takes its clock from. `isClosed`: it was a finding, which has ended since. */
export interface Predecessor {
  state: FaultState;
  isClosed?: boolean;
}

export function faultStateOf(fault: Fault, predecessor: Predecessor | undefined, time: EvaluationTime): FaultState {
  const { now, unwatchedSince } = time;
  const before = predecessor?.state;
  const clock = !predecessor
    ? firstSeen(fault, time)
    : predecessor.state.undetectedAt === undefined
      ? stillSeen(fault, predecessor.state, time)
      : returned(fault, predecessor, time);
  const since = predecessor ? clock.since : Math.max(clock.since, fault.lastProgress ?? -Infinity);
  const open = predecessor?.isClosed ? undefined : before;
  const state = timed({ fault, stale: false, ...clock, since, ...steadySeverity(fault, open, now) }, now);
  // A single look, as `check` takes, must report an error without any timestamp, and what it could not read.
  const cannotWait = fault.readsSyncStatus || (fault.since === undefined && fault.waiting === undefined);
  const isOld = cannotWait && (open?.isDue ?? unwatchedSince === -Infinity);
  return isOld ? { ...state, dueAt: Math.min(state.dueAt, now), isDue: true } : state;
}
