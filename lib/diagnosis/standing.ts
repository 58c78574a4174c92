// When a fault began and when it falls due, from the objects' timestamps and from what Refloat saw before.
import { earliest, latest, minutes } from "@/lib/kube/time";
import { isA, type Suspicion } from "./suspicion";

/** A suspicion at one moment. */
export interface Standing {
  suspicion: Suspicion;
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
  /** Its evidence cannot be read, so this is how it last stood. */
  stale: boolean;
  /** When its rule stopped detecting it. */
  undetectedAt?: number;
  /** It is no longer detected, and nothing shows that it is over. */
  isUnrecovered?: boolean;
  /** It was a finding when it was last judged. */
  wasOpen?: boolean;
  /** It comes from a wider scope, and holds up the whole cluster. */
  isOuter?: boolean;
}

export interface Moment {
  now: number;
  /** Absent while Refloat is watching. After a gap, when it last was. At the very first look, -Infinity. */
  unwatchedSince?: number;
}

/** After this long without watching, a fault that looks the same may have ended and begun again. */
const LONG_ABSENCE = minutes(15);
/** How long work is given after a resume or an edit that Refloat did not see. */
const AFTER_UNBLOCKING = minutes(10);

/** A new Machine passes through states that look like faults, so it must show one for a while to inherit a clock. */
export const confirmationOf = ({ patience }: Suspicion): number => Math.min(patience / 4, minutes(3));

type Clock = Pick<
  Standing,
  "since" | "sinceIsLowerBound" | "seenAt" | "delayedUntil" | "ownSince" | "hasReturned" | "isSuccessor"
>;

function firstSeen(suspicion: Suspicion, { now, unwatchedSince }: Moment): Clock {
  const { since, undated, reportedAt, unblockedAt, patience } = suspicion;
  if (unwatchedSince === undefined) {
    const isDated = since !== undefined && !undated;
    // Between two Machines of a long rollout, a group looks stalled for a moment.
    const delayedUntil = isA("generic", suspicion) ? now + confirmationOf(suspicion) : undefined;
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

function seenAgain(suspicion: Suspicion, before: Standing, moment: Moment): Clock {
  const { now, unwatchedSince = now } = moment;
  const { seenAt, delayedUntil, ownSince, hasReturned, isSuccessor, isDue } = before;
  const wasAwayLong = now - unwatchedSince > LONG_ABSENCE;
  const looksNew = (suspicion.since ?? -Infinity) > unwatchedSince;
  if (wasAwayLong && looksNew && !isDue) return firstSeen(suspicion, moment);
  const start = {
    since: Math.min(before.since, (suspicion.undated ? undefined : suspicion.since) ?? Infinity),
    sinceIsLowerBound: before.sinceIsLowerBound || (wasAwayLong && (looksNew || suspicion.undated)),
    seenAt,
  };
  const confirmedAt = isDue ? undefined : now + confirmationOf(suspicion);
  const isOnAnotherMachine = before.suspicion.recovery?.machine !== suspicion.recovery?.machine;
  if (isOnAnotherMachine) {
    // Once a replacement has been confirmed to fail too, the ones after it need not be.
    const hasRepeated = ownSince !== undefined && (delayedUntil ?? -Infinity) <= (before.undetectedAt ?? now);
    const inherited = { ...start, ownSince: firstSeen(suspicion, moment).since, isSuccessor: isDue };
    return { ...inherited, delayedUntil: hasRepeated ? undefined : confirmedAt };
  }
  // A passing error must not fall due on the clock of the long wait that it interrupts.
  const hasTurnedIntoError = before.suspicion.waiting !== undefined && suspicion.waiting === undefined;
  return {
    ...start,
    ownSince,
    isSuccessor,
    delayedUntil: hasTurnedIntoError ? latest([delayedUntil, confirmedAt]) : delayedUntil,
    hasReturned: hasReturned || (before.undetectedAt !== undefined && !before.isUnrecovered),
  };
}

/** Gives the standing with its `dueAt` and `isDue` worked out again. */
export function timed(standing: Omit<Standing, "dueAt" | "isDue">, now: number): Standing {
  const { patience, notBefore = -Infinity } = standing.suspicion;
  const dueAt = Math.max(standing.since + patience, notBefore, standing.delayedUntil ?? -Infinity);
  // A rule without patience does not wait for a clock that runs ahead of ours either.
  return { ...standing, dueAt, isDue: dueAt <= now || (patience === 0 && notBefore <= now) };
}

/** A replacement that is still starting must not be offered for deletion because its predecessor's fault is old. */
export const offersRemediesAt = ({ ownSince = -Infinity, suspicion }: Standing): number =>
  ownSince + suspicion.patience;

/** `before` is the same fault as it was last judged, perhaps on a Machine that has been replaced since. */
export function stand(suspicion: Suspicion, before: Standing | undefined, moment: Moment): Standing {
  const clock = before ? seenAgain(suspicion, before, moment) : firstSeen(suspicion, moment);
  const progress = clock.isSuccessor ? undefined : suspicion.lastProgress;
  const hasProgressed = progress !== undefined && progress > clock.since;
  const since = hasProgressed ? progress : clock.since;
  const standing = timed({ ...clock, suspicion, since, stale: false }, moment.now);
  // Without any timestamp, what is there at the first look is taken as old.
  const isOld = suspicion.since === undefined && (before ? before.isDue : moment.unwatchedSince === -Infinity);
  return isOld ? { ...standing, dueAt: earliest([standing.dueAt, moment.now]) ?? moment.now, isDue: true } : standing;
}
