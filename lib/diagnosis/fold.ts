import { compareText } from "@/lib/api/words";
import { objectKey } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import { canExplain, rankOf } from "./causes";
import { isOnMachineMadeSince } from "./recovery";
import { confirmationOf, timed, type Moment, type Standing } from "./standing";
import { isA, type Suspicion } from "./suspicion";

/** Backups pause a cluster for seconds. That neither explains a fault nor gives it more time. */
export const SHORT_PAUSE = minutes(1);

export const isFreezing = ({ suspicion }: Standing): boolean => ruleOf(suspicion.rule)?.freezes === true;

/** Within one rule the object nearer the Cluster comes first, so that two can never explain each other. */
const byOrderOfCauses = (a: Standing, b: Standing): number =>
  rankOf(a.suspicion.rule) - rankOf(b.suspicion.rule) ||
  a.suspicion.lineage.length - b.suspicion.lineage.length ||
  compareText(a.suspicion.key, b.suspicion.key);

/** A fault on an older Machine of the same group is another fault. */
const isInLoop = (cause: Suspicion, loop: Suspicion): boolean =>
  isOnMachineMadeSince(cause, loop.since ?? Infinity) &&
  loop.reach.some((group) => [...cause.reach, ...cause.lineage.map(objectKey)].includes(group));

function touches(cause: Standing, symptom: Suspicion): boolean {
  const { reach, alsoHoldsUp, lineage, blinds } = cause.suspicion;
  if (cause.isOuter) return true;
  const keys = symptom.lineage.map(objectKey);
  if (keys.some((key) => reach.includes(key)) || alsoHoldsUp?.includes(keys[0] ?? "")) return true;
  if (isA("loop", symptom)) return isInLoop(cause.suspicion, symptom);
  if (Array.isArray(blinds) && Array.isArray(symptom.blinds)) {
    return symptom.blinds.every(({ group, kind }) => blinds.some((own) => own.group === group && own.kind === kind));
  }
  return isA("generic", symptom) && lineage.some((ancestor) => objectKey(ancestor) === keys[0]);
}

/** A cause that is not due yet holds back what follows from it, but cannot close a finding that is open. */
function couldFollow(cause: Standing, symptom: Standing, now: number): boolean {
  const { suspicion, since, wasOpen } = symptom;
  if (!cause.isDue) {
    const mayBeBrief = isFreezing(cause) && now - cause.since < SHORT_PAUSE && symptom.seenAt < cause.seenAt;
    if (wasOpen || mayBeBrief) return false;
    // Each new Machine of a loop waits for a while at every step, so only a reported error is its cause.
    if (isA("loop", suspicion) && !isFreezing(cause)) return cause.suspicion.waiting === undefined;
  }
  const dueAt = Math.max(since + suspicion.patience, suspicion.notBefore ?? -Infinity);
  if (dueAt >= cause.since || (symptom.sinceIsLowerBound && !wasOpen)) return true;
  // The symptom was due first. A cause that stops controllers then explains only a move's own pause, what cannot be
  // read, and the generic rules, which report nothing but that something else is late.
  return (
    cause.isDue &&
    (!isFreezing(cause) || isA("pause", suspicion) || isA("generic", suspicion) || suspicion.blinds !== undefined)
  );
}

/** Whether repairing the cause would clear the symptom, whenever each of them began. */
function wouldClear(cause: Standing, { suspicion }: Standing): boolean {
  if (!canExplain(cause.suspicion.rule, suspicion.rule) || !cause.suspicion.holdsUp) return false;
  return cause.suspicion.id !== suspicion.id && touches(cause, suspicion);
}

function explains(cause: Standing, symptom: Standing, now: number): boolean {
  if (symptom.stale && !cause.stale) return false;
  // A cause that is no longer detected must not hide a new fault. It still explains the loop that removed its Machine.
  if (cause.isUnrecovered && !symptom.isUnrecovered && !isA("loop", symptom.suspicion)) return false;
  return wouldClear(cause, symptom) && couldFollow(cause, symptom, now);
}

/** For each standing that is a symptom, its root cause. */
export function fold(standings: readonly Standing[], now: number): Map<Standing, Standing> {
  const roots = new Map<Standing, Standing>();
  const ordered = standings.toSorted(byOrderOfCauses);
  const causes = ordered.filter(({ suspicion }) => suspicion.holdsUp && !ruleOf(suspicion.rule)?.isCatchAll);
  for (const symptom of ordered) {
    if (symptom.isOuter) continue;
    const found = causes.filter((cause) => explains(cause, symptom, now) && byOrderOfCauses(cause, symptom) < 0);
    const candidates = found.map((cause) => roots.get(cause) ?? cause);
    const root = candidates.find(({ isDue }) => isDue) ?? (symptom.wasOpen ? undefined : candidates[0]);
    if (root) roots.set(symptom, root);
  }
  return roots;
}

/** What a cause held up waits again once that has ended: for as long as the cause lasted, up to its own patience. */
export function afterCauses(standing: Standing, ended: readonly Standing[], now: number): Standing {
  // No controller will lift a pause, so there is nothing to wait for.
  if (standing.wasOpen || isA("pause", standing.suspicion)) return standing;
  let { delayedUntil = -Infinity } = standing;
  for (const cause of ended) {
    const { undetectedAt = now, since } = cause;
    const lasted = undetectedAt - since;
    const until = undetectedAt + Math.min(standing.suspicion.patience, lasted);
    const counts = lasted >= SHORT_PAUSE && (cause.isDue || isFreezing(cause));
    if (counts && until > Math.max(now, delayedUntil) && wouldClear(cause, standing)) delayedUntil = until;
  }
  return delayedUntil > now ? timed({ ...standing, delayedUntil }, now) : standing;
}

/** An error on the newest Machine of a loop is as old as the loop, however young that Machine is. */
export function withAgeOfLoop(standing: Standing, loops: readonly Standing[], moment: Moment): Standing {
  const { suspicion, since, seenAt, isDue } = standing;
  if (isFreezing(standing) || suspicion.waiting !== undefined || standing.ownSince !== undefined) return standing;
  const loop = loops.find((candidate) => candidate.since < since && wouldClear(standing, candidate));
  if (!loop) return standing;
  const isConfirmed = isDue || moment.unwatchedSince !== undefined;
  const delayedUntil = isConfirmed ? undefined : seenAt + confirmationOf(suspicion);
  return timed({ ...standing, since: loop.since, ownSince: since, delayedUntil }, moment.now);
}
