// Applies time and the sync status to what the rules detected: which faults are due, which are stale, and which are
// symptoms.
import type { Finding } from "@/lib/api/findings";
import { MACHINE } from "@/lib/capi/names";
import { objectKey, sameKind } from "@/lib/kube/identity";
import { earliest, minutes } from "@/lib/kube/time";
import { CauseIndex } from "./cause-index";
import { continuityOf, RETRY_GAP, type ContinuityContext } from "./continuity";
import { isA, type Fault } from "./fault";
import { offersRemediesAt, type FaultState } from "./fault-state";
import { groupById, toFinding, toPending, toSymptoms } from "./finding";
import { afterCauses, fold, isFreezing, SHORT_PAUSE, withAgeOfLoop } from "./fold";
import { isOnMachineMadeSince } from "./recovery";

/** What one unit adds to a list of findings. */
export interface UnitFindings {
  /** Their `clusters` are filled in when the fleet's findings are listed. */
  findings: Finding[];
  /** The findings of a wider scope that concern this cluster, and what folds under each here. */
  outerFindings: { findingId: string; symptoms: Finding["symptoms"] }[];
}

/** All that one evaluation passes on to the next. It is plain data, so it can be stored across a restart. */
export interface Memory {
  /** Every fault that has begun, due or not, with the id of the finding that it belongs to or folds under. */
  states: (FaultState & { findingId: string })[];
  /** Faults that have ended lately, and whose clocks may still matter. */
  remembered: FaultState[];
}

export interface Evaluation extends UnitFindings, Memory {
  pending: UnitFindings;
  /** The faults of wider scopes that concern this unit, such as a provider that is down. */
  outer: Memory["states"];
  /** When time alone would change this evaluation. */
  wakeAt?: number;
}

export interface Context extends ContinuityContext {
  previous?: Memory & Partial<Evaluation>;
  outer: Memory["states"];
}

/** Most normal steps end within this time, and listing each as pending would only flicker. */
const BRIEF_WAIT = minutes(1);

const isRoot = ({ findingId, fault }: Memory["states"][number]): boolean => findingId === fault.id;

/** In a loop each new Machine waits at every step, and the loop's own row says so. */
function isListedAsPending({ isDue, since, fault }: FaultState, looping: readonly string[], now: number): boolean {
  if (isDue || !fault.isBlocking) return false;
  return fault.waiting === undefined || (now - since >= BRIEF_WAIT && !looping.includes(fault.recovery?.group ?? ""));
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
    .filter((before) => !outer.some(({ fault }) => fault.id === before.fault.id))
    .map((before) => ({ ...before, isOuter: true, undetectedAt: now }));
  const continuity = continuityOf(faults, [...states, ...remembered, ...endedOuter], context);

  const wereOpen = new Set(states.filter((it) => it.isDue && isRoot(it)).map(({ findingId }) => findingId));
  const marked = (state: FaultState) => ({ ...state, wasOpen: wereOpen.has(state.fault.id) });
  const ended = [...continuity.kept, ...continuity.remembered].filter((it) => it.undetectedAt !== undefined);
  // A delay is kept once it is set, so only what is new needs to be compared.
  const justEnded = new CauseIndex(ended.filter(({ undetectedAt }) => undetectedAt === now));
  const allEnded = new CauseIndex(ended);
  const known = new Set(states.map(({ fault }) => fault.key));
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
  const roots = fold([...begun, ...kept, ...wider], now);

  const opening = byConcernedKey(
    begun.filter((state) => state.isDue && !state.wasOpen && !state.fault.isOff && !roots.has(state)),
  );
  // What is no longer detected may stay open or folded, but never opens.
  const stays = (state: FaultState) =>
    !isSuperseded(state, opening) && (!state.isUnrecovered || state.wasOpen || roots.has(state));
  const findingIdOf = (root: FaultState) => wider.find((state) => state === root)?.findingId ?? root.fault.id;
  const states = [...begun, ...kept.filter(stays)].map((state) => ({
    ...withoutEarlyRemedies(state, now),
    findingId: findingIdOf(roots.get(state) ?? state),
  }));
  const symptoms = groupById(
    states.filter((state) => state.isDue && !isRoot(state) && !state.fault.isOff),
    ({ findingId }) => findingId,
  );
  const symptomsOf = (id: string) => symptoms.get(id) ?? [];

  const unitFindingsOf = (isListed: (state: FaultState) => boolean, word: typeof toFinding): UnitFindings => {
    const own = states.filter((state) => isRoot(state) && !state.fault.isOff && isListed(state));
    const widerIds = new Set(
      wider.filter((state) => !state.fault.isOff && isListed(state)).map(({ findingId }) => findingId),
    );
    return {
      findings: [...groupById(own, ({ findingId }) => findingId)].map(([id, members]) => word(members, symptomsOf(id))),
      outerFindings: [...widerIds].map((findingId) => ({ findingId, symptoms: toSymptoms(symptomsOf(findingId)) })),
    };
  };
  const looping = states.flatMap(({ fault }) => (isA("loop", fault) && !fault.isOff ? fault.blocks : []));
  const times = [...detected, ...outer].flatMap((state) => {
    const { since, dueAt, isDue, fault } = state;
    const steps = [fault.waiting && since + BRIEF_WAIT, isFreezing(state) && since + SHORT_PAUSE];
    return [fault.until, ...(isDue ? [offersRemediesAt(state)] : [since, dueAt, ...(fault.isBlocking ? steps : [])])];
  });
  for (const { hasReturned, undetectedAt = now } of kept) if (hasReturned) times.push(undetectedAt + RETRY_GAP);
  return {
    ...unitFindingsOf(({ isDue }) => isDue, toFinding),
    pending: unitFindingsOf((state) => isListedAsPending(state, looping, now), toPending),
    states,
    remembered,
    outer,
    wakeAt: earliest(times.filter((time): time is number => typeof time === "number" && time > now)),
  };
}
