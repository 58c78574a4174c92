// Ties what the rules detect now to what they detected before, so that one fault keeps one clock and one finding.
// A fault that was detected last time is now in one of these states:
//   detected      its rule still sees it
//   stale         its evidence cannot be read, so it stays as it was
//   unrecovered   its rule does not see it, and nothing shows that it is over, as when its Machine was deleted
//   ended         it is over. It is remembered for a while, in case it returns or its effects linger
import { hours, minutes, timestamp } from "@/lib/kube/time";
import { groupById } from "./finding";
import { isFreezing, SHORT_PAUSE } from "./fold";
import { isOnMachineMadeSince } from "./recovery";
import { stand, type Moment, type Standing } from "./standing";
import type { Suspicion } from "./suspicion";

/** An error that is back within this time has not ended: controllers clear a condition while they retry. */
export const RETRY_GAP = minutes(2);
/** How long a cause that has ended is remembered, so that what it held up gets time to catch up. */
const CATCH_UP = hours(1);

export interface Circumstances extends Moment {
  /** What is no longer detected, although nothing shows that it is over. */
  unrecovered: readonly Suspicion[];
  isUnreadable(suspicion: Suspicion): boolean;
}

export interface Continuity {
  detected: Standing[];
  /** Due, and not detected just now. Either their evidence is unreadable, or nothing shows that they are over. */
  kept: Standing[];
  /** No findings, but a later fault may take over their clock or wait for their effects to pass. */
  remembered: Standing[];
}

/** Faults with one of these in common are one fault, even if the object that shows it has been replaced. */
const linksOf = ({ ownId, key, rule, recovery }: Suspicion): string[] => [
  key,
  ...(recovery?.machine ? [`${rule} ${recovery.machine}`] : []),
  ...(recovery?.group ? [`${ownId} ${recovery.group}`] : []),
];

/** An error is kept when its Machine goes. A mere wait, such as for a Node to join, is kept only if it was overdue. */
const isWorthKeeping = ({ isDue, suspicion }: Standing): boolean => isDue || suspicion.waiting === undefined;

function canHandOver(standing: Standing, now: number): boolean {
  const { undetectedAt = now, isUnrecovered, suspicion } = standing;
  return isUnrecovered === true || (suspicion.waiting === undefined && now - undetectedAt <= RETRY_GAP);
}

function isRemembered(standing: Standing, now: number): boolean {
  const { undetectedAt = now, isDue, since, isOuter } = standing;
  const heldThingsUp = isDue || (isFreezing(standing) && undetectedAt - since >= SHORT_PAUSE);
  return heldThingsUp ? now - undetectedAt <= CATCH_UP : !isOuter && canHandOver(standing, now);
}

/** Its remedies were for an object that may be gone, and the reader must know that its evidence is old. */
function asLastSeen(suspicion: Suspicion, now: number): Suspicion {
  const detail = `Last seen at ${timestamp(now)}. It stays open until a Machine, or a controller, shows that it is over`;
  return { ...suspicion, remedies: [], evidence: [...suspicion.evidence, { object: suspicion.lineage[0], detail }] };
}

function undetected(standing: Standing, unrecovered: Suspicion | undefined, now: number): Standing {
  const { undetectedAt = now, hasReturned } = standing;
  const open = unrecovered ?? (hasReturned && now - undetectedAt < RETRY_GAP ? standing.suspicion : undefined);
  if (!open || !isWorthKeeping(standing)) return { ...standing, undetectedAt, isUnrecovered: false, stale: false };
  const suspicion = standing.isUnrecovered ? open : asLastSeen(open, now);
  return { ...standing, suspicion, undetectedAt, isUnrecovered: true, stale: false };
}

/** An older Machine of the group is no replacement, so its faults are its own. */
const canTakeOver = (suspicion: Suspicion, { since, suspicion: { recovery } }: Standing): boolean =>
  suspicion.recovery?.machine === recovery?.machine || isOnMachineMadeSince(suspicion, since);

export function continuityOf(
  suspicions: readonly Suspicion[],
  before: readonly Standing[],
  circumstances: Circumstances,
): Continuity {
  const { now } = circumstances;
  const isBlind = (suspicion: Suspicion) => !suspicion.worksBlind && circumstances.isUnreadable(suspicion);
  const current = suspicions.filter((suspicion) => !isBlind(suspicion) && (suspicion.until ?? Infinity) > now);
  const keys = new Set(current.map(({ key }) => key));
  const awaited = new Map(circumstances.unrecovered.map((suspicion) => [suspicion.key, suspicion]));

  const ongoing = new Map<string, Standing>();
  const unreadable: Standing[] = [];
  const ended: Standing[] = [];
  for (const standing of before) {
    const { suspicion, undetectedAt, isUnrecovered, isOuter } = standing;
    const isLive = !isOuter && (undetectedAt === undefined || isUnrecovered);
    if (isLive && undetectedAt === undefined && keys.has(suspicion.key)) ongoing.set(suspicion.key, standing);
    // Losing sight of a fault does not resolve it, and old data opens no new finding.
    else if (isLive && !keys.has(suspicion.key) && isBlind(suspicion)) unreadable.push({ ...standing, stale: true });
    else if (keys.has(suspicion.key) || !isLive) ended.push(standing);
    else ended.push(undetected(standing, awaited.get(suspicion.key), now));
  }

  const handovers = ended
    .filter((standing) => !standing.isOuter && canHandOver(standing, now))
    .sort((a, b) => a.since - b.since)
    .flatMap((standing) =>
      (standing.isUnrecovered ? linksOf(standing.suspicion) : [standing.suspicion.key]).map((link) => ({
        link,
        standing,
      })),
    );
  const byLink = groupById(handovers, ({ link }) => link);
  const taken = new Set<Standing>();
  const detected = current.map((suspicion) => {
    const own = ongoing.get(suspicion.key);
    const links = own ? [] : linksOf(suspicion);
    const predecessor = links
      .flatMap((link) => byLink.get(link) ?? [])
      .find(({ standing }) => !taken.has(standing) && canTakeOver(suspicion, standing));
    if (predecessor) taken.add(predecessor.standing);
    return stand(suspicion, own ?? predecessor?.standing, circumstances);
  });

  const rest = ended.filter((standing) => !taken.has(standing));
  const isKept = ({ isDue, stale, isUnrecovered }: Standing) => isDue && (stale || isUnrecovered);
  return {
    detected,
    kept: [...unreadable, ...rest].filter(isKept),
    remembered: [
      ...unreadable.filter((standing) => !isKept(standing)),
      ...rest.filter((standing) => !isKept(standing) && isRemembered(standing, now)),
    ],
  };
}
