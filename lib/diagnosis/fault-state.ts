// When a fault began and when it falls due, from the objects' timestamps and from what Refloat saw before.
import { earliest, latest, minutes } from "@/lib/kube/time";
import { isA, type Fault } from "./fault";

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
  /** Set if `since` is inherited: when it began on its own object. Remedies wait for the patience from then. */
  ownSince?: number;
  /** It has cleared and come back before, so the next gap will not be taken for its end at once. */
  hasReturned?: boolean;
  /** It took over from an open finding on a Machine that was replaced, so only recovery closes it. */
  isSuccessor?: boolean;
  dueAt: number;
  isDue: boolean;
  /** Its evidence cannot be read, so this is its last known state. */
  stale: boolean;
  /** When its rule stopped detecting it. */
  undetectedAt?: number;
  /** It is no longer detected, and nothing shows that it is over. */
  isUnrecovered?: boolean;
  /** It was an open finding at the last evaluation. */
  wasOpen?: boolean;
  /** It comes from a wider scope, and holds up the whole cluster. */
  isOuter?: boolean;
}

export interface EvaluationTime {
  now: number;
  /** Absent while Refloat is watching. After a gap, when it last was. At the very first look, -Infinity. */
  unwatchedSince?: number;
}

/** After this long without watching, a fault that looks the same may have ended and begun again. */
const LONG_ABSENCE = minutes(15);
/** How long work is given after a resume or an edit that Refloat did not see. */
const AFTER_UNBLOCKING = minutes(10);

/** A new Machine passes through states that look like faults, so it must show one for a while to inherit a clock. */
export const confirmationOf = ({ patience }: Fault): number => Math.min(patience / 4, minutes(3));

type Clock = Pick<
  FaultState,
  "since" | "sinceIsLowerBound" | "seenAt" | "delayedUntil" | "ownSince" | "hasReturned" | "isSuccessor"
>;

function firstSeen(fault: Fault, { now, unwatchedSince }: EvaluationTime): Clock {
  const { since, undated, reportedAt, unblockedAt, patience } = fault;
  if (unwatchedSince === undefined) {
    const isDated = since !== undefined && !undated;
    // Between two Machines of a long rollout, a group looks stalled for a moment.
    const delayedUntil = isA("generic", fault) ? now + confirmationOf(fault) : undefined;
    return { since: isDated ? since : Math.min(now, reportedAt ?? now), seenAt: now, delayedUntil };
  }
  const bound = undated && Number.isFinite(unwatchedSince) ? latest([since, unwatchedSince]) : since;
  return {
    since: bound ?? now,
    sinceIsLowerBound: undated && bound !== undefined,
    seenAt: now,
    delayedUntil: unblockedAt && unblockedAt + Math.min(patience, AFTER_UNBLOCKING),
  };
}

function seenAgain(fault: Fault, before: FaultState, time: EvaluationTime): Clock {
  const { now, unwatchedSince = now } = time;
  const { seenAt, delayedUntil, ownSince, hasReturned, isSuccessor, isDue } = before;
  const wasAwayLong = now - unwatchedSince > LONG_ABSENCE;
  const looksNew = (fault.since ?? -Infinity) > unwatchedSince;
  if (wasAwayLong && looksNew && !isDue) return firstSeen(fault, time);
  const start = {
    since: Math.min(before.since, (fault.undated ? undefined : fault.since) ?? Infinity),
    sinceIsLowerBound: before.sinceIsLowerBound || (wasAwayLong && (looksNew || fault.undated)),
    seenAt,
  };
  const confirmedAt = isDue ? undefined : now + confirmationOf(fault);
  const isOnAnotherMachine = before.fault.recovery?.machine !== fault.recovery?.machine;
  if (isOnAnotherMachine) {
    // Once a replacement has been confirmed to fail too, the ones after it need not be.
    const hasRepeated = ownSince !== undefined && (delayedUntil ?? -Infinity) <= (before.undetectedAt ?? now);
    const inherited = { ...start, ownSince: firstSeen(fault, time).since, isSuccessor: isDue };
    return { ...inherited, delayedUntil: hasRepeated ? undefined : confirmedAt };
  }
  // A passing error must not fall due on the clock of the long wait that it interrupts.
  const hasTurnedIntoError = before.fault.waiting !== undefined && fault.waiting === undefined;
  return {
    ...start,
    ownSince,
    isSuccessor,
    delayedUntil: hasTurnedIntoError ? latest([delayedUntil, confirmedAt]) : delayedUntil,
    hasReturned: hasReturned || (before.undetectedAt !== undefined && !before.isUnrecovered),
  };
}

/** Gives the state with its `dueAt` and `isDue` worked out again. */
export function timed(state: Omit<FaultState, "dueAt" | "isDue">, now: number): FaultState {
  const { patience, notBefore = -Infinity } = state.fault;
  const dueAt = Math.max(state.since + patience, notBefore, state.delayedUntil ?? -Infinity);
  // A rule without patience does not wait for a clock that runs ahead of ours either.
  return { ...state, dueAt, isDue: dueAt <= now || (patience === 0 && notBefore <= now) };
}

/** A replacement that is still starting must not be offered for deletion because its predecessor's fault is old. */
export const offersRemediesAt = ({ ownSince = -Infinity, fault }: FaultState): number => ownSince + fault.patience;

/** `before` is the same fault's state at the last evaluation, perhaps on a Machine that has been replaced since. */
export function faultStateOf(fault: Fault, before: FaultState | undefined, time: EvaluationTime): FaultState {
  const clock = before ? seenAgain(fault, before, time) : firstSeen(fault, time);
  const progress = clock.isSuccessor ? undefined : fault.lastProgress;
  const hasProgressed = progress !== undefined && progress > clock.since;
  const since = hasProgressed ? progress : clock.since;
  const state = timed({ ...clock, fault, since, stale: false }, time.now);
  // Without any timestamp, what is there at the first look is taken as old.
  const isOld =
    fault.since === undefined && !fault.mayBeNew && (before ? before.isDue : time.unwatchedSince === -Infinity);
  return isOld ? { ...state, dueAt: earliest([state.dueAt, time.now]) ?? time.now, isDue: true } : state;
}
