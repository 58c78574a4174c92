import { compareText } from "@/lib/api/words";
import { objectKey } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import { CauseIndex, isDeclared } from "./cause-index";
import { rankOf, rankOfCustom } from "./causes";
import { isA, type Fault } from "./fault";
import { timed, type EvaluationTime } from "./fault-clock";
import { isCleared, type FaultState } from "./fault-state";
import { isOnMachineMadeSince } from "./recovery";
import { confirmationOf } from "./recurrence";

/** Backups pause a cluster for seconds. That neither explains a fault nor gives it more time. */
export const SHORT_PAUSE = minutes(1);

const rankOfFault = ({ rule, custom }: Fault): number => (custom ? rankOfCustom(custom.explainedBy) : rankOf(rule));

/** Within one rule the object nearer the Cluster comes first, so that two can never explain each other. */
const byOrderOfCauses = (a: FaultState, b: FaultState): number =>
  rankOfFault(a.fault) - rankOfFault(b.fault) ||
  a.fault.ownerChain.length - b.fault.ownerChain.length ||
  compareText(a.fault.key, b.fault.key);

/** A fault on an older Machine of the same group is another fault. */
const isInLoop = (cause: Fault, loop: Fault): boolean =>
  isOnMachineMadeSince(cause, loop.since ?? Infinity) &&
  loop.blocks.some((group) => [...cause.blocks, ...cause.ownerChain.map(objectKey)].includes(group));

function affects(cause: FaultState, symptom: Fault): boolean {
  const { blocks, alsoBlocks, ownerChain, marksUnknown } = cause.fault;
  if (cause.isOuter) return true;
  const keys = symptom.ownerChain.map(objectKey);
  if (keys.some((key) => blocks.includes(key)) || alsoBlocks?.includes(keys[0] ?? "")) return true;
  if (isA("loop", symptom)) return isInLoop(cause.fault, symptom);
  if (Array.isArray(marksUnknown) && Array.isArray(symptom.marksUnknown)) {
    return symptom.marksUnknown.every(({ group, kind }) =>
      marksUnknown.some((own) => own.group === group && own.kind === kind),
    );
  }
  return isA("generic", symptom) && ownerChain.some((ancestor) => objectKey(ancestor) === keys[0]);
}

/** A cause that is not due yet holds back what follows from it, but cannot close a finding that is open. */
function timingAllows(cause: FaultState, symptom: FaultState, now: number): boolean {
  const { fault, since, wasOpen } = symptom;
  if (!cause.isDue) {
    // A custom rule may wait for days.
    if (cause.fault.custom) return false;
    const mayBeBrief = cause.fault.freezes && now - cause.since < SHORT_PAUSE && symptom.seenAt < cause.seenAt;
    if (wasOpen || mayBeBrief) return false;
    // Each new Machine of a loop waits for a while at every step, so only a reported error is its cause.
    if (isA("loop", fault) && !cause.fault.freezes) return cause.fault.waiting === undefined;
  }
  const dueAt = Math.max(since + fault.patience, fault.notBefore ?? -Infinity);
  // An error that was well under way before the controllers stopped will still be there when they run again.
  const isError = cause.fault.freezes && fault.waiting === undefined;
  const establishedAt = isError ? Math.min(dueAt, since + fault.patience / 2) : dueAt;
  if (establishedAt >= cause.since || (symptom.sinceIsLowerBound && !wasOpen)) return true;
  // The symptom came first. A cause that stops controllers then explains only a move's own pause, what cannot be
  // read, and the generic rules, which report nothing but that something else is late.
  if (!cause.isDue) return false;
  return !cause.fault.freezes || isA("pause", fault) || isA("generic", fault) || fault.marksUnknown !== undefined;
}

/** Nobody is paged for an advisory or a rule that is off, so nothing may disappear under one. */
const mayBeCause = ({ isBlocking, isOff, severity }: Fault): boolean => isBlocking && !isOff && severity !== "info";

/** Whether repairing the cause would clear the symptom, whenever each of them began. */
function wouldClear(cause: FaultState, { fault }: FaultState): boolean {
  if (!isDeclared(cause.fault, fault) || !mayBeCause(cause.fault)) return false;
  return cause.fault.id !== fault.id && affects(cause, fault);
}

function explains(cause: FaultState, symptom: FaultState, now: number): boolean {
  if (symptom.stale && !cause.stale) return false;
  // A cause that is no longer detected must not hide a new fault. It still explains the loop that removed its Machine.
  const isHidden = isCleared(cause) ? !isCleared(symptom) : cause.isUnrecovered && symptom.undetectedAt === undefined;
  if (isHidden && !(isA("loop", symptom.fault) && (cause.isDue || cause.ownSince !== undefined))) return false;
  return wouldClear(cause, symptom) && timingAllows(cause, symptom, now);
}

/** Maps each fault that is a symptom to its root cause. */
export function fold(states: readonly FaultState[], now: number): Map<FaultState, FaultState> {
  const roots = new Map<FaultState, FaultState>();
  // The causes met so far: those whose root cause is due, and those whose root cause is still pending.
  const [due, pending] = [new CauseIndex(), new CauseIndex()];
  // A cause comes before its symptoms in this order, so its own root is known by then.
  for (const state of states.toSorted(byOrderOfCauses)) {
    const firstIn = (index: CauseIndex) =>
      index
        .candidatesFor(state.fault)
        .flatMap((candidates) => candidates.find((cause) => explains(cause, state, now)) ?? [])
        .sort(byOrderOfCauses)[0];
    const cause = state.isOuter ? undefined : (firstIn(due) ?? (state.wasOpen ? undefined : firstIn(pending)));
    const root = cause ? (roots.get(cause) ?? cause) : state;
    if (cause) roots.set(state, root);
    if (mayBeCause(state.fault) && !ruleOf(state.fault.rule)?.isCatchAll) (root.isDue ? due : pending).add(state);
  }
  return roots;
}

/** What a cause held up waits again once that has ended: for as long as the cause lasted, up to its own patience. */
export function afterCauses(state: FaultState, ended: CauseIndex, now: number): FaultState {
  // No controller will lift a pause, so there is nothing to wait for.
  if (state.wasOpen || isA("pause", state.fault)) return state;
  let { delayedUntil = -Infinity } = state;
  for (const cause of ended.candidatesFor(state.fault).flat()) {
    const { undetectedAt = now, since } = cause;
    const lasted = undetectedAt - since;
    const until = undetectedAt + Math.min(state.fault.patience, lasted);
    const counts = lasted >= SHORT_PAUSE && (cause.isDue || cause.fault.freezes);
    if (counts && until > Math.max(now, delayedUntil) && wouldClear(cause, state)) delayedUntil = until;
  }
  return delayedUntil > now ? timed({ ...state, delayedUntil }, now) : state;
}

/** An error on the newest Machine of a loop is as old as the loop, however young that Machine is. */
export function withAgeOfLoop(state: FaultState, loops: readonly FaultState[], time: EvaluationTime): FaultState {
  const { fault, since, seenAt, isDue, ownSince, recurrence } = state;
  const loop = fault.freezes || fault.waiting !== undefined ? undefined : loops.find((it) => wouldClear(state, it));
  if (!loop) return state;
  // One that has passed from Machine to Machine is the loop's cause, however little of its patience it has used up.
  if (recurrence && ownSince !== undefined)
    return recurrence.returns > 1
      ? timed({ ...state, recurrence: { ...recurrence, lasted: fault.patience } }, time.now)
      : state;
  if (ownSince !== undefined || loop.since >= since) return state;
  const isConfirmed = isDue || time.unwatchedSince !== undefined;
  const delayedUntil = isConfirmed ? undefined : seenAt + confirmationOf(fault);
  return timed({ ...state, since: loop.since, recurrence: undefined, ownSince: since, delayedUntil }, time.now);
}
