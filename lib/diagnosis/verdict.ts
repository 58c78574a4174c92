// Brings time and sight to what the rules detected: which suspicions are due, which are stale, and which fold.
import type { Finding } from "@/lib/api/findings";
import { MACHINE } from "@/lib/capi/names";
import { objectKey, sameKind } from "@/lib/kube/identity";
import { earliest, minutes } from "@/lib/kube/time";
import { continuityOf, RETRY_GAP, type Circumstances } from "./continuity";
import { groupById, toFinding, toPending, toSymptoms } from "./finding";
import { afterCauses, fold, isFreezing, SHORT_PAUSE, withAgeOfLoop } from "./fold";
import { isOnMachineMadeSince } from "./recovery";
import { offersRemediesAt, type Standing } from "./standing";
import { isA, type Suspicion } from "./suspicion";

/** What one unit adds to a list of findings. */
export interface Shares {
  /** Their `clusters` are filled in when the fleet's findings are listed. */
  findings: Finding[];
  /** The findings of a wider scope that concern this cluster, and what folds under each here. */
  heldBy: { findingId: string; symptoms: Finding["symptoms"] }[];
}

/** All that one judgement passes on to the next. It is plain data, so it can be stored across a restart. */
export interface Memory {
  /** Every suspicion that has begun, due or not, with the id of the finding that it belongs or folds under. */
  standings: (Standing & { findingId: string })[];
  /** Faults that have ended lately, and whose clocks may still matter. */
  remembered: Standing[];
}

export interface Verdict extends Shares, Memory {
  pending: Shares;
  /** The standings of wider scopes that it was judged under. */
  outer: Memory["standings"];
  /** When time alone would change this verdict. */
  wakeAt?: number;
}

export interface Context extends Circumstances {
  previous?: Memory & Partial<Verdict>;
  outer: Memory["standings"];
}

/** Most normal steps end within this time, and listing each as pending would only flicker. */
const BRIEF_WAIT = minutes(1);

const isRoot = ({ findingId, suspicion }: Memory["standings"][number]): boolean => findingId === suspicion.id;

/** In a loop each new Machine waits at every step, and the loop's own row says so. */
function isListedAsPending({ isDue, since, suspicion }: Standing, looping: readonly string[], now: number): boolean {
  if (isDue || !suspicion.holdsUp) return false;
  return (
    suspicion.waiting === undefined || (now - since >= BRIEF_WAIT && !looping.includes(suspicion.recovery?.group ?? ""))
  );
}

/** Once a new finding says why its Machine is not replaced, a fault that is no longer detected has nothing to add. */
function isSuperseded({ isUnrecovered, since, suspicion }: Standing, opening: readonly Standing[]): boolean {
  const { machine, group } = suspicion.recovery ?? {};
  const takesOver = ({ suspicion: other }: Standing) => {
    const keys = [...other.lineage.map(objectKey), ...other.reach];
    const isOnGroup = !other.lineage.some((ref) => sameKind(ref, MACHINE));
    const isOnSuccessor = other.recovery?.machine !== undefined && isOnMachineMadeSince(other, since);
    return keys.includes(machine ?? "") || (keys.includes(group ?? "") && (isOnGroup || isOnSuccessor));
  };
  return isUnrecovered === true && opening.some((other) => other.suspicion.id !== suspicion.id && takesOver(other));
}

function withoutEarlyRemedies<Kind extends Standing>(standing: Kind, now: number): Kind {
  return offersRemediesAt(standing) > now
    ? { ...standing, suspicion: { ...standing.suspicion, remedies: [] } }
    : standing;
}

function standingsOf(suspicions: readonly Suspicion[], context: Context) {
  const { now, previous, outer } = context;
  const { standings = [], remembered = [], outer: outerBefore = [] } = previous ?? {};
  const endedOuter = outerBefore
    .filter((before) => !outer.some(({ suspicion }) => suspicion.id === before.suspicion.id))
    .map((before) => ({ ...before, isOuter: true, undetectedAt: now }));
  const continuity = continuityOf(suspicions, [...standings, ...remembered, ...endedOuter], context);

  const wereOpen = new Set(standings.filter((it) => it.isDue && isRoot(it)).map(({ findingId }) => findingId));
  const marked = (standing: Standing) => ({ ...standing, wasOpen: wereOpen.has(standing.suspicion.id) });
  const ended = [...continuity.kept, ...continuity.remembered].filter((it) => it.undetectedAt !== undefined);
  // A delay is kept once it is set, so only what is new needs to be compared.
  const justEnded = ended.filter(({ undetectedAt }) => undetectedAt === now);
  const known = new Set(standings.map(({ suspicion }) => suspicion.key));
  const delayed = continuity.detected.map((standing) =>
    afterCauses(marked(standing), known.has(standing.suspicion.key) ? justEnded : ended, now),
  );
  const loops = delayed.filter(({ suspicion, isDue, wasOpen }) => isA("loop", suspicion) && isDue && !wasOpen);
  return {
    detected: loops.length > 0 ? delayed.map((standing) => withAgeOfLoop(standing, loops, context)) : delayed,
    kept: continuity.kept.map(marked),
    remembered: continuity.remembered,
  };
}

export function judge(suspicions: readonly Suspicion[], context: Context): Verdict {
  const { now, outer } = context;
  const { detected, kept, remembered } = standingsOf(suspicions, context);
  const begun = detected.filter(({ since, isDue }) => isDue || since <= now);
  const wider = outer.map((standing) => ({ ...standing, isOuter: true }));
  const roots = fold([...begun, ...kept, ...wider], now);

  const opening = begun.filter((standing) => standing.isDue && !standing.wasOpen && !roots.has(standing));
  // What is no longer detected may stay open or folded, but never opens.
  const stays = (standing: Standing) =>
    !isSuperseded(standing, opening) && (!standing.isUnrecovered || standing.wasOpen || roots.has(standing));
  const findingIdOf = (root: Standing) => wider.find((standing) => standing === root)?.findingId ?? root.suspicion.id;
  const standings = [...begun, ...kept.filter(stays)].map((standing) => ({
    ...withoutEarlyRemedies(standing, now),
    findingId: findingIdOf(roots.get(standing) ?? standing),
  }));
  const symptomsOf = (id: string) =>
    standings.filter(({ findingId, suspicion, isDue }) => isDue && findingId === id && suspicion.id !== id);

  const sharesOf = (isListed: (standing: Standing) => boolean, word: typeof toFinding): Shares => {
    const own = standings.filter((standing) => isRoot(standing) && isListed(standing));
    const widerIds = new Set(wider.filter(isListed).map(({ findingId }) => findingId));
    return {
      findings: [...groupById(own, ({ findingId }) => findingId)].map(([id, members]) => word(members, symptomsOf(id))),
      heldBy: [...widerIds].map((findingId) => ({ findingId, symptoms: toSymptoms(symptomsOf(findingId)) })),
    };
  };
  const looping = standings.flatMap(({ suspicion }) => (isA("loop", suspicion) ? suspicion.reach : []));
  const moments = [...detected, ...outer].flatMap((standing) => {
    const { since, dueAt, isDue, suspicion } = standing;
    const steps = [suspicion.waiting && since + BRIEF_WAIT, isFreezing(standing) && since + SHORT_PAUSE];
    return [
      suspicion.until,
      ...(isDue ? [offersRemediesAt(standing)] : [since, dueAt, ...(suspicion.holdsUp ? steps : [])]),
    ];
  });
  for (const { hasReturned, undetectedAt = now } of kept) if (hasReturned) moments.push(undetectedAt + RETRY_GAP);
  return {
    ...sharesOf(({ isDue }) => isDue, toFinding),
    pending: sharesOf((standing) => isListedAsPending(standing, looping, now), toPending),
    standings,
    remembered,
    outer,
    wakeAt: earliest(moments.filter((moment): moment is number => typeof moment === "number" && moment > now)),
  };
}
