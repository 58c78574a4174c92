// Ties what the rules detect now to what they detected before, so that one fault keeps one clock and one finding.
// A fault that was detected last time is now in one of these states:
//   detected      its rule still sees it
//   stale         its evidence cannot be read, so it stays as it was
//   unrecovered   its rule does not see it, and nothing shows that it is over, as when its Machine was deleted
//   ended         it is over. It is remembered for a while, in case it returns or its effects linger
import { hours, minutes, timestamp } from "@/lib/kube/time";
import type { Fault } from "./fault";
import { faultStateOf, type EvaluationTime, type FaultState } from "./fault-state";
import { groupById } from "./finding";
import { isFreezing, SHORT_PAUSE } from "./fold";
import { isOnMachineMadeSince } from "./recovery";

/** An error that is back within this time has not ended: controllers clear a condition while they retry. */
export const RETRY_GAP = minutes(2);
/** How long a cause that has ended is remembered, so that what it held up gets time to catch up. */
const CATCH_UP = hours(1);

export interface ContinuityContext extends EvaluationTime {
  /** What is no longer detected, although nothing shows that it is over. */
  unrecovered: readonly Fault[];
  isUnreadable(fault: Fault): boolean;
}

export interface Continuity {
  detected: FaultState[];
  /** Due, and not detected just now. Either their evidence is unreadable, or nothing shows that they are over. */
  kept: FaultState[];
  /** No findings, but a later fault may take over their clock or wait for their effects to pass. */
  remembered: FaultState[];
}

/** Faults with one of these in common are one fault, even if the object that shows it has been replaced. */
const linksOf = ({ ownId, key, rule, recovery }: Fault): string[] => [
  key,
  ...(recovery?.machine ? [`${rule} ${recovery.machine}`] : []),
  ...(recovery?.group ? [`${ownId} ${recovery.group}`] : []),
];

/** An error is kept when its Machine goes. A mere wait, such as for a Node to join, is kept only if it was overdue. */
const isWorthKeeping = ({ isDue, fault }: FaultState): boolean => isDue || fault.waiting === undefined;

function canHandOver(state: FaultState, now: number): boolean {
  const { undetectedAt = now, isUnrecovered, fault } = state;
  return isUnrecovered === true || (fault.waiting === undefined && now - undetectedAt <= RETRY_GAP);
}

function isRemembered(state: FaultState, now: number): boolean {
  const { undetectedAt = now, isDue, since, isOuter } = state;
  const heldThingsUp = isDue || (isFreezing(state) && undetectedAt - since >= SHORT_PAUSE);
  return heldThingsUp ? now - undetectedAt <= CATCH_UP : !isOuter && canHandOver(state, now);
}

/** Its remedies were for an object that may be gone, and the reader must know that its evidence is old. */
function asLastSeen(fault: Fault, now: number): Fault {
  const detail = `Last seen at ${timestamp(now)}. It stays open until a Machine, or a controller, shows that it is over`;
  return {
    ...fault,
    remedies: [],
    commands: undefined,
    evidence: [...fault.evidence, { object: fault.ownerChain[0], detail }],
  };
}

function undetected(state: FaultState, unrecovered: Fault | undefined, now: number): FaultState {
  const { undetectedAt = now, hasReturned } = state;
  const open = unrecovered ?? (hasReturned && now - undetectedAt < RETRY_GAP ? state.fault : undefined);
  if (!open || !isWorthKeeping(state)) return { ...state, undetectedAt, isUnrecovered: false, stale: false };
  const fault = state.isUnrecovered ? open : asLastSeen(open, now);
  return { ...state, fault, undetectedAt, isUnrecovered: true, stale: false };
}

/** An older Machine of the group is no replacement, so its faults are its own. */
const canTakeOver = (fault: Fault, { since, fault: { recovery } }: FaultState): boolean =>
  fault.recovery?.machine === recovery?.machine || isOnMachineMadeSince(fault, since);

export function continuityOf(
  faults: readonly Fault[],
  before: readonly FaultState[],
  context: ContinuityContext,
): Continuity {
  const { now } = context;
  const cannotBeRead = (fault: Fault) => !fault.readsSyncStatus && context.isUnreadable(fault);
  const current = faults.filter((fault) => !cannotBeRead(fault) && (fault.until ?? Infinity) > now);
  const keys = new Set(current.map(({ key }) => key));
  const awaited = new Map(context.unrecovered.map((fault) => [fault.key, fault]));

  const ongoing = new Map<string, FaultState>();
  const unreadable: FaultState[] = [];
  const ended: FaultState[] = [];
  for (const state of before) {
    const { fault, undetectedAt, isUnrecovered, isOuter } = state;
    const isLive = !isOuter && (undetectedAt === undefined || isUnrecovered);
    if (isLive && undetectedAt === undefined && keys.has(fault.key)) ongoing.set(fault.key, state);
    // A fault whose evidence becomes unreadable is not resolved, and old data opens no new finding.
    else if (isLive && !keys.has(fault.key) && cannotBeRead(fault)) unreadable.push({ ...state, stale: true });
    else if (keys.has(fault.key) || !isLive) ended.push(state);
    else ended.push(undetected(state, awaited.get(fault.key), now));
  }

  const handovers = ended
    .filter((state) => !state.isOuter && canHandOver(state, now))
    .sort((a, b) => a.since - b.since)
    .flatMap((state) =>
      (state.isUnrecovered ? linksOf(state.fault) : [state.fault.key]).map((link) => ({
        link,
        state,
      })),
    );
  const byLink = groupById(handovers, ({ link }) => link);
  const taken = new Set<FaultState>();
  const detected = current.map((fault) => {
    const own = ongoing.get(fault.key);
    const links = own ? [] : linksOf(fault);
    const predecessor = links
      .flatMap((link) => byLink.get(link) ?? [])
      .find(({ state }) => !taken.has(state) && canTakeOver(fault, state));
    if (predecessor) taken.add(predecessor.state);
    return faultStateOf(fault, own ?? predecessor?.state, context);
  });

  const rest = ended.filter((state) => !taken.has(state));
  const isKept = ({ isDue, stale, isUnrecovered }: FaultState) => isDue && (stale || isUnrecovered);
  return {
    detected,
    kept: [...unreadable, ...rest].filter(isKept),
    remembered: [
      ...unreadable.filter((state) => !isKept(state)),
      ...rest.filter((state) => !isKept(state) && isRemembered(state, now)),
    ],
  };
}
