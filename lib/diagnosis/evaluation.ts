// Applies time and the sync status to what the rules detected: which faults are due, which are stale, and which are
// symptoms.
import type { Finding } from "@/lib/api/findings";
import { compareText } from "@/lib/api/words";
import { MACHINE } from "@/lib/capi/names";
import { groupById } from "@/lib/kube/group-by";
import { objectKey, sameKind } from "@/lib/kube/identity";
import { earliest } from "@/lib/kube/time";
import { CauseIndex } from "./cause-index";
import { BRIEF_WAIT, continuityOf, isOutlived, type ContinuityContext } from "./continuity";
import { isA, type Fault } from "./fault";
import { offersRemediesAt } from "./fault-clock";
import { isCleared, type FaultState, type Memory } from "./fault-state";
import { toFinding, toPending, toSymptoms } from "./finding";
import { afterCauses, fold, SHORT_PAUSE, withAgeOfLoop } from "./fold";
import { isOnMachineMadeSince } from "./recovery";
import { closesAt, isBetweenMachines } from "./recurrence";

/** What one unit adds to a list of findings. */
export interface UnitFindings {
  /** Their `clusters` are filled in when the fleet's findings are listed. */
  findings: Finding[];
  /** The findings of a wider scope that concern this cluster, and what folds under each here. */
  outerFindings: { findingId: string; symptoms: Finding["symptoms"] }[];
}

export interface Evaluation extends UnitFindings, Memory {
  pending: UnitFindings;
  /** The faults of wider scopes that concern this unit, such as a provider that is down. */
  outer: Memory["states"];
  /** The pending fault that reports an error and will be due first. A normal step that only takes long is none. */
  pendingError?: FaultState;
  /** When time alone would change this evaluation. */
  wakeAt?: number;
}

export interface Context extends ContinuityContext {
  previous?: Memory & Partial<Evaluation>;
  outer: Memory["states"];
}

const isPresent = (state: FaultState): boolean => !isCleared(state);

const isRoot = ({ findingId, fault }: Memory["states"][number]): boolean => findingId === fault.id;

/** In a loop each new Machine waits at every step, and the loop's own row says so. */
function isListedAsPending({ isDue, since, fault }: FaultState, looping: readonly string[], now: number): boolean {
  if (isDue || !fault.isBlocking) return false;
  return fault.waiting === undefined || (now - since >= BRIEF_WAIT && !looping.includes(fault.recovery?.group ?? ""));
}

function isPendingError(state: Memory["states"][number], now: number): boolean {
  const { isBlocking, isOff, waiting, normalUntil = now } = state.fault;
  const isError = waiting === undefined && normalUntil <= now;
  return isError && isBlocking && !isOff && !state.isDue && isRoot(state) && isPresent(state);
}

/** Files each fault under its object, that object's owners, and what it blocks. */
function byConcernedKey(states: readonly FaultState[]): Map<string, { fault: Fault }[]> {
  const entries = states.flatMap(({ fault }) =>
    [...fault.ownerChain.map(objectKey), ...fault.blocks].map((key) => ({ key, fault })),
  );
  return groupById(entries, ({ key }) => key);
}

/** Once a new finding says why its Machine is not replaced, a fault that is no longer detected has nothing to add. */
function isSuperseded(
  { isUnrecovered, since, fault }: FaultState,
  opening: ReturnType<typeof byConcernedKey>,
): boolean {
  if (!isUnrecovered) return false;
  const { machine = "", group = "" } = fault.recovery ?? {};
  const opensOn = (key: string, takesOver: (other: Fault) => boolean) =>
    opening.get(key)?.some(({ fault: other }) => other.id !== fault.id && takesOver(other)) === true;
  const isOnGroup = (other: Fault) => !other.ownerChain.some((ref) => sameKind(ref, MACHINE));
  const isOnSuccessor = (other: Fault) => other.recovery?.machine !== undefined && isOnMachineMadeSince(other, since);
  return opensOn(machine, () => true) || opensOn(group, (other) => isOnGroup(other) || isOnSuccessor(other));
}

function withoutEarlyRemedies<Kind extends FaultState>(state: Kind, now: number): Kind {
  return offersRemediesAt(state) > now ? { ...state, fault: { ...state.fault, remedies: [] } } : state;
}

function statesOf(faults: readonly Fault[], context: Context) {
  const { now, previous, outer } = context;
  const { states = [], remembered = [], outer: outerBefore = [] } = previous ?? {};
  const endedOuter = outerBefore
    .filter((before) => isPresent(before) && !outer.some((it) => it.fault.id === before.fault.id && isPresent(it)))
    .map((before) => ({ ...before, isOuter: true, undetectedAt: now }));
  const continuity = continuityOf(faults, { states, remembered: [...remembered, ...endedOuter] }, context);

  const wereOpen = new Set(states.filter((it) => it.isDue && isRoot(it)).map(({ findingId }) => findingId));
  const marked = (state: FaultState) => ({ ...state, wasOpen: wereOpen.has(state.fault.id) });
  const ended = [...continuity.kept, ...continuity.remembered].filter((it) => it.undetectedAt !== undefined);
  // A delay is kept once it is set, so only what is new needs to be compared.
  const justEnded = new CauseIndex(ended.filter(({ undetectedAt }) => undetectedAt === now));
  const allEnded = new CauseIndex(ended);
  const known = new Set(states.flatMap(({ fault, undetectedAt }) => (undetectedAt === undefined ? fault.key : [])));
  const delayed = continuity.detected.map((state) =>
    afterCauses(marked(state), known.has(state.fault.key) ? justEnded : allEnded, now),
  );
  const loops = delayed.filter(({ fault, isDue, wasOpen }) => isA("loop", fault) && isDue && !wasOpen);
  return {
    detected: loops.length > 0 ? delayed.map((state) => withAgeOfLoop(state, loops, context)) : delayed,
    kept: continuity.kept.map(marked),
    remembered: continuity.remembered,
  };
}

export function evaluate(faults: readonly Fault[], context: Context): Evaluation {
  const { now, outer } = context;
  const { detected, kept, remembered } = statesOf(faults, context);
  const begun = detected.filter(({ since, isDue }) => isDue || since <= now);
  const wider = outer.map((state) => ({ ...state, isOuter: true }));
  // While a replacement is well for a moment, the error that has ended its predecessors still explains their loop.
  const expected = remembered.filter((it) => !it.isDue && (it.recurrence?.returns ?? 0) > 1 && !isOutlived(it, now));
  const roots = fold([...begun, ...kept, ...expected, ...wider], now);

  const opening = byConcernedKey(
    begun.filter((state) => state.isDue && !state.wasOpen && !state.fault.isOff && !roots.has(state)),
  );
  // What is no longer detected does not open, unless its Machines keep being replaced before it can.
  const stays = (state: FaultState) =>
    !isSuperseded(state, opening) &&
    (state.undetectedAt === undefined || state.wasOpen || !state.isDue || roots.has(state) || isBetweenMachines(state));
  const findingIdOf = (root: FaultState) => wider.find((state) => state === root)?.findingId ?? root.fault.id;
  const states = [...begun, ...kept.filter(stays)].map((state) => ({
    ...withoutEarlyRemedies(state, now),
    findingId: findingIdOf(roots.get(state) ?? state),
  }));
  const symptoms = groupById(
    states.filter((state) => state.isDue && isPresent(state) && !isRoot(state) && !state.fault.isOff),
    ({ findingId }) => findingId,
  );
  const symptomsOf = (id: string) => symptoms.get(id) ?? [];

  const unitFindingsOf = (isListed: (state: FaultState) => boolean, word: typeof toFinding): UnitFindings => {
    const own = states.filter((state) => isRoot(state) && !state.fault.isOff && isListed(state));
    const widerIds = new Set(
      wider.filter((state) => !state.fault.isOff && isListed(state)).map(({ findingId }) => findingId),
    );
    return {
      findings: [...groupById(own, ({ findingId }) => findingId)].map(([id, members]) =>
        word(members, symptomsOf(id), context.resolveAfter),
      ),
      outerFindings: [...widerIds].map((findingId) => ({ findingId, symptoms: toSymptoms(symptomsOf(findingId)) })),
    };
  };
  const looping = states.flatMap(({ fault }) => (isA("loop", fault) && !fault.isOff ? fault.blocks : []));
  const times = [...detected, ...kept, ...outer].flatMap((state) => {
    const { since, dueAt, isDue, fault, severityChangesAt } = state;
    const steps = [fault.waiting && since + BRIEF_WAIT, fault.normalUntil, fault.freezes && since + SHORT_PAUSE];
    const ahead = isDue
      ? [offersRemediesAt(state), severityChangesAt]
      : [since, dueAt, ...(fault.isBlocking ? steps : [])];
    return [fault.until, closesAt(state, context.resolveAfter), ...ahead];
  });
  return {
    pending: unitFindingsOf((state) => isListedAsPending(state, looping, now), toPending),
    ...unitFindingsOf(({ isDue }) => isDue, toFinding),
    pendingError: [...states, ...outer]
      .filter((state) => isPendingError(state, now))
      .sort((a, b) => a.dueAt - b.dueAt || compareText(a.fault.key, b.fault.key))[0],
    states,
    remembered: [...remembered, ...kept.filter((state) => isCleared(state) && !stays(state))],
    outer,
    wakeAt: earliest(times.filter((time): time is number => typeof time === "number" && time > now)),
  };
}
