// Ties what the rules detect now to what they detected before, so that one fault keeps one clock and one finding.
// A fault that was detected last time is now in one of these states:
//   detected      its rule still sees it
//   stale         its evidence cannot be read, so it stays as it was
//   unrecovered   its rule does not see it, and nothing shows that it is over, as when its Machine was deleted
//   cleared       it is over for now. Its finding stays open until it has stayed away, and it is remembered after that
import { groupById } from "@/lib/kube/group-by";
import { hours, minutes } from "@/lib/kube/time";
import type { Fault } from "./fault";
import { faultStateOf, hasProgressed, timed, type EvaluationTime, type Predecessor } from "./fault-clock";
import { isCleared, type FaultState, type Memory } from "./fault-state";
import { SHORT_PAUSE } from "./fold";
import { isOnMachineMadeSince, type Outcome } from "./recovery";
import { closesAt, confirmationOf, isBetweenMachines, mayReturn } from "./recurrence";

/** Most normal steps end within this time. A shorter wait is neither listed, nor the return of an earlier one. */
export const BRIEF_WAIT = minutes(1);
/** How long a cause that has ended is remembered, so that what it held up gets time to catch up. */
const CATCH_UP = hours(1);

export interface ContinuityContext extends EvaluationTime {
  /** By the key of each fault that is no longer detected: what the objects show of its fate. */
  outcomes?: ReadonlyMap<string, Outcome>;
  /** The least time that a fault must stay away for its finding to close. */
  resolveAfter: number;
  isUnreadable(fault: Fault): boolean;
}

export interface Continuity {
  detected: FaultState[];
  /** Not detected just now, and still listed. */
  kept: FaultState[];
  /** Not listed, but a later fault may take over their clock or wait for their effects to pass. */
  remembered: FaultState[];
}

/** Its remedies were for a state, or a Machine, that may be gone. */
const asLastSeen = (fault: Fault): Fault => ({ ...fault, remedies: [], commands: undefined });

function undetected(state: FaultState, outcome: Outcome | undefined, now: number): FaultState {
  const { undetectedAt = now, fault } = state;
  const gone = {
    ...state,
    undetectedAt,
    isMachineGone: outcome?.isMachineGone,
    stale: false,
    severityChangesAt: undefined,
  };
  if (outcome?.isOver !== false)
    return { ...gone, fault: { ...asLastSeen(fault), ...fault.onceCleared }, isUnrecovered: false, clearedAt: now };
  const unrecovered = { ...gone, fault: asLastSeen(fault), isUnrecovered: true };
  if (state.isDue) return unrecovered;
  // Its time stands still until it shows again, unless one replacement has already failed in the same way.
  if (isBetweenMachines(unrecovered)) return timed(unrecovered, now);
  return { ...unrecovered, dueAt: now + Math.max(state.dueAt - undetectedAt, confirmationOf(fault)) };
}

/** A replacement that has worked for as long as the patience has ended its predecessor's fault. */
export const isOutlived = (
  { clearedAt = Infinity, fault, isMachineGone, ownSince }: FaultState,
  now: number,
): boolean => (isMachineGone === true || ownSince !== undefined) && now - clearedAt > fault.patience;

/** The ways in which a fault can be the same as an earlier one. */
const link = {
  sameObject: ({ key }: Fault) => key,
  replacement: ({ ownId, recovery }: Fault) => recovery?.group && `${ownId} ${recovery.group}`,
  /** As when one wrong reference is changed to another, or a server meets its next error. */
  sameWork: ({ rule, blocks: [blocked], isBlocking, isOutage }: Fault) =>
    isBlocking && !isOutage && blocked && `${rule} blocks ${blocked}`,
};

/** By which links a fault that is no longer detected hands over its clock. */
function offeredLinks({ state, isClosed }: Predecessor, now: number) {
  const { fault, isUnrecovered, isMachineGone, isDue, clearedAt = now } = state;
  if (!isUnrecovered && (!mayReturn(state, now) || (isOutlived(state, now) && (isClosed || !isDue)))) return [];
  const isError = fault.waiting === undefined;
  // A wait that ended was a normal step, unless the same object begins to wait again.
  if (!isError && !isUnrecovered) return isClosed ? [] : [link.sameObject(fault)];
  const isRecent = isDue ? !isClosed : now - clearedAt < BRIEF_WAIT;
  return [
    link.sameObject(fault),
    isMachineGone && !fault.recovery?.wasReclaimed && link.replacement(fault),
    isRecent && link.sameWork(fault),
  ];
}

/** `own` is the fault's state if it was detected last time too. */
function canTakeOver(fault: Fault, own: FaultState | undefined, before: FaultState, now: number): boolean {
  // An older Machine of the group is no replacement, so its faults are its own.
  if (fault.recovery?.machine !== before.fault.recovery?.machine)
    return !own && isOnMachineMadeSince(fault, before.ownSince ?? before.since);
  if (fault.key === before.fault.key && hasProgressed(fault, before)) return false;
  if (fault.waiting === undefined || !isCleared(before)) return !own;
  return own !== undefined && !own.isDue && now - own.since >= BRIEF_WAIT;
}

function isRemembered(state: FaultState, now: number): boolean {
  const { undetectedAt = now, isDue, since, isOuter, fault } = state;
  const lasted = undetectedAt - since;
  if (isDue || (fault.freezes && lasted >= SHORT_PAUSE)) return now - undetectedAt <= CATCH_UP;
  return !isOuter && mayReturn(state, now) && (fault.waiting === undefined || lasted >= BRIEF_WAIT);
}

export function continuityOf(faults: readonly Fault[], before: Memory, context: ContinuityContext): Continuity {
  const { now, outcomes, resolveAfter } = context;
  const cannotBeRead = (fault: Fault) => !fault.readsSyncStatus && context.isUnreadable(fault);
  const current = new Map(
    faults.filter((fault) => !cannotBeRead(fault) && (fault.until ?? Infinity) > now).map((it) => [it.key, it]),
  );

  const ongoing = new Map<string, FaultState>();
  const unreadable: FaultState[] = [];
  const absent: Predecessor[] = [];
  const remembered = new Set(before.remembered);
  for (const state of [...before.states, ...remembered]) {
    const fault = current.get(state.fault.key);
    const isClosed = state.isDue && (remembered.has(state) || now >= (closesAt(state, resolveAfter) ?? Infinity));
    const isOver = isClosed || state.isOuter || (state.undetectedAt !== undefined && !state.isUnrecovered);
    if (isOver) absent.push({ state: { ...state, clearedAt: state.clearedAt ?? state.undetectedAt }, isClosed });
    else if (fault && hasProgressed(fault, state)) absent.push({ state: undetected(state, undefined, now) });
    else if (fault && state.isUnrecovered) absent.push({ state });
    else if (fault) ongoing.set(fault.key, state);
    // A fault whose evidence becomes unreadable is not resolved, and old data opens no new finding.
    else if (cannotBeRead(state.fault)) unreadable.push({ ...state, stale: true });
    else absent.push({ state: undetected(state, outcomes?.get(state.fault.key), now) });
  }

  const handovers = absent
    .filter(({ state }) => !state.isOuter)
    .sort((a, b) => Number(a.isClosed ?? false) - Number(b.isClosed ?? false) || a.state.since - b.state.since)
    .flatMap((predecessor) => offeredLinks(predecessor, now).flatMap((by) => (by ? { by, predecessor } : [])));
  const byLink = groupById(handovers, ({ by }) => by);
  const taken = new Map<Predecessor, Fault>();
  const predecessors = new Map<Fault, Predecessor>();
  // The closest link first, so that no fault takes the clock of one that is itself back.
  for (const linkOf of handovers.length > 0 ? Object.values(link) : []) {
    for (const fault of current.values()) {
      if (predecessors.has(fault)) continue;
      const found = byLink
        .get(linkOf(fault) || "")
        ?.find(({ predecessor: it }) => !taken.has(it) && canTakeOver(fault, ongoing.get(fault.key), it.state, now));
      if (!found) continue;
      taken.set(found.predecessor, fault);
      predecessors.set(fault, found.predecessor);
    }
  }

  const detected = [...current.values()].map((fault) => {
    const [own, predecessor] = [ongoing.get(fault.key), predecessors.get(fault)];
    if (!predecessor) return faultStateOf(fault, own && { state: own }, context);
    const { state, isClosed } = predecessor;
    const id = state.isDue && !isClosed && state.fault.ownId !== fault.ownId ? state.fault.id : fault.id;
    return faultStateOf({ ...fault, id }, predecessor, context);
  });
  const isKept = ({ state, isClosed }: Predecessor) =>
    !isClosed &&
    !state.isOuter &&
    (state.isUnrecovered || (state.isDue && now < (closesAt(state, resolveAfter) ?? now)));
  const rest = absent.filter((predecessor) => !taken.has(predecessor));
  return {
    detected,
    kept: [...unreadable.filter(({ isDue }) => isDue), ...rest.filter(isKept).map(({ state }) => state)],
    remembered: [
      ...unreadable.filter(({ isDue }) => !isDue),
      ...rest.filter((it) => !isKept(it) && isRemembered(it.state, now)).map(({ state }) => state),
    ],
  };
}
