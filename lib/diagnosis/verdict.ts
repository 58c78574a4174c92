// Brings time and sight to what the rules detected: which suspicions are due, which are stale, and which fold.
import type { Finding } from "@/lib/api/findings";
import { earliest, minutes } from "@/lib/kube/time";
import { groupById, toFinding, toSymptoms } from "./finding";
import { fold, type Standing } from "./fold";
import type { Suspicion } from "./suspicion";

export interface Verdict {
  /** Their `clusters` are filled in when the fleet's findings are listed. */
  findings: Finding[];
  /** Every suspicion that has begun, due or not, with the id of the finding that it belongs or folds under. */
  standings: (Standing & { findingId: string })[];
  /** The open findings of a wider scope that concern this cluster, and what folds under each here. */
  heldBy: { findingId: string; symptoms: Finding["symptoms"] }[];
  /** When each undated suspicion was first seen. */
  noticed: Map<string, number>;
  /** When time alone would change this verdict. */
  wakeAt?: number;
}

export interface Circumstances {
  now: number;
  previous?: Verdict;
  outer?: Verdict["standings"];
  isUnreadable(suspicion: Suspicion): boolean;
}

/** How long something undated must be watched, if Refloat saw it begin. What was there at the start is taken as old. */
const SETTLING = minutes(5);

function stand(suspicion: Suspicion, now: number, noticedAt: number): Standing {
  const { since, patience, notBefore = -Infinity } = suspicion;
  const waited = since === undefined ? -Infinity : since + patience;
  const dueAt = Math.max(waited, notBefore, noticedAt + Math.min(patience, SETTLING));
  const began = Math.max(since ?? -Infinity, noticedAt);
  // A rule without patience does not wait for a clock that runs ahead of ours either.
  const isDue = dueAt <= now || (patience === 0 && notBefore <= now);
  return { suspicion, since: Number.isFinite(began) ? began : now, dueAt, isDue, stale: false };
}

export function judge(suspicions: readonly Suspicion[], circumstances: Circumstances): Verdict {
  const { now, previous, outer = [] } = circumstances;
  const isBlind = (suspicion: Suspicion) => !suspicion.worksBlind && circumstances.isUnreadable(suspicion);

  const noticed = new Map<string, number>();
  for (const { key, undated } of suspicions) {
    if (undated) noticed.set(key, previous?.noticed.get(key) ?? (previous ? now : -Infinity));
  }
  const wereOpen = new Set(previous?.findings.map(({ id }) => id));
  const fresh = suspicions
    .filter((suspicion) => !isBlind(suspicion) && (suspicion.until ?? Infinity) > now)
    .map((suspicion) => ({
      ...stand(suspicion, now, noticed.get(suspicion.key) ?? -Infinity),
      wasOpen: wereOpen.has(suspicion.id),
    }));
  // Losing sight of a fault does not resolve it, and old data opens no new finding.
  const stale = (previous?.standings ?? [])
    .filter(
      ({ suspicion, isDue }) =>
        isDue && isBlind(suspicion) && !fresh.some((other) => other.suspicion.key === suspicion.key),
    )
    .map((standing) => ({ ...standing, stale: true }));

  const begun = [...fresh.filter(({ since, isDue }) => isDue || since <= now), ...stale];
  const wider = outer.map((standing) => ({ ...standing, isOuter: true }));
  const roots = fold([...begun, ...wider]);
  const findingIdOf = (root: Standing) => wider.find((standing) => standing === root)?.findingId ?? root.suspicion.id;
  const standings = begun.map((standing) => ({ ...standing, findingId: findingIdOf(roots.get(standing) ?? standing) }));
  const symptomsOf = (id: string) =>
    standings.filter(({ findingId, suspicion, isDue }) => isDue && findingId === id && suspicion.id !== id);

  const open = begun.filter((standing) => standing.isDue && !roots.has(standing));
  const openWider = new Set(wider.filter(({ isDue }) => isDue).map(({ findingId }) => findingId));
  const moments = fresh.flatMap(({ since, dueAt, suspicion }) => [since, dueAt, suspicion.until]);
  return {
    findings: [...groupById(open, ({ suspicion }) => suspicion.id)].map(([id, members]) =>
      toFinding(members, symptomsOf(id)),
    ),
    standings,
    heldBy: [...openWider].map((findingId) => ({ findingId, symptoms: toSymptoms(symptomsOf(findingId)) })),
    noticed,
    wakeAt: earliest(moments.filter((moment) => moment !== undefined && moment > now)),
  };
}
