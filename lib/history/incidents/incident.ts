// An incident is one opening of a finding. It has an episode for each cluster that the finding held up.
import type { Change } from "@/lib/api/changes";
import { clusterKey, onlyClusterId } from "@/lib/api/cluster-id";
import { isBlocking } from "@/lib/api/finding-words";
import type { Finding } from "@/lib/api/findings";
import type { Incident, IncidentRecord } from "@/lib/api/incidents";
import { ENDINGS, type Ending } from "@/lib/api/vocabulary";
import type { Episode, EpisodePlace } from "@/lib/history/episode";
import { differs, latestWording, type Wording } from "@/lib/history/revisions";
import { derived } from "@/lib/kube/memoize";
import { earliest, latest, timestamp } from "@/lib/kube/time";
import { paused } from "@/lib/rules/paused";
import { unreadable } from "@/lib/rules/unreadable";

const MOST_CLUSTERS = 100;

/** What is stored once for all its episodes. */
export interface IncidentFacts extends Pick<Incident, "id" | "finding" | "severity" | "acknowledgedBy" | "assignee"> {
  changes: Change[];
  /** From when its clusters count as stuck. Absent while it holds none up. */
  stuckAt?: number;
}

/** What a handover tells of an incident. */
export type HandedOver = Omit<IncidentRecord, "revisions" | "recurrences" | "mayUpdate">;

export type IncidentOpening = Omit<IncidentFacts, "id">;

/** A pause and an unreadable cluster have states of their own. */
export const leavesStuck = (finding: Pick<Finding, "rule" | "severity" | "nonBlocking">): boolean =>
  isBlocking(finding) && finding.rule !== paused.id && finding.rule !== unreadable.id;

export function openingOf(finding: Finding, changes: Change[], openedAt: number): IncidentOpening {
  const { id, rule, severity, managementCluster, object, summary, since, sinceIsLowerBound, advice, runbook } = finding;
  const evidence = finding.evidence.map(({ hasCrashed, ...cited }) => cited);
  return {
    finding: {
      id,
      rule,
      severity,
      managementCluster,
      object,
      summary,
      since,
      sinceIsLowerBound,
      evidence,
      advice,
      runbook,
    },
    severity,
    changes,
    stuckAt: leavesStuck(finding) ? openedAt : undefined,
  };
}

export interface Lifetime {
  openedAt: number;
  closed?: { at: number; ending: Ending };
}

/** An incident closes with its last episode, and counts as a recovery only if all that closed then were one. */
export function lifetimeOf(episodes: readonly Lifetime[]): Lifetime {
  if (episodes.length === 1 && episodes[0]) return episodes[0];
  const openedAt = earliest(episodes.map(({ openedAt }) => openedAt)) ?? 0;
  if (episodes.some(({ closed }) => !closed)) return { openedAt };
  const at = latest(episodes.map(({ closed }) => closed?.at)) ?? openedAt;
  const ending = ENDINGS.findLast((it) => episodes.some(({ closed }) => closed?.at === at && closed.ending === it));
  return { openedAt, closed: { at, ending: ending ?? "cleared" } };
}

export function timesOf(episodes: readonly Lifetime[]): Pick<Incident, "openedAt" | "closedAt"> {
  const { openedAt, closed } = lifetimeOf(episodes);
  return { openedAt: timestamp(openedAt), closedAt: closed && timestamp(closed.at) };
}

/** Episodes of one incident that opened and closed together. */
export interface EpisodeGroup extends Pick<Episode, "openedAt" | "closed"> {
  /** Many incidents share these objects, so what is derived from one need be derived only once. */
  places: readonly EpisodePlace[];
}

export const keyOfPlace = derived(clusterKey);

const leftHealthy = ({ closed }: EpisodeGroup): number => Number(closed?.stateAfter === "healthy");

function clustersOf(groups: readonly EpisodeGroup[]): Pick<Incident, "clusters" | "clusterCount"> {
  // The list is cut, so of clusters that joined together, those that ended up healthy come last.
  const inOrder = groups.toSorted((a, b) => a.openedAt - b.openedAt || leftHealthy(a) - leftHealthy(b));
  const all = new Set<string>();
  const listed = new Map<string, Incident["clusters"][number]>();
  for (const group of inOrder) {
    const times = { ...timesOf([group]), stateAfter: group.closed?.stateAfter };
    for (const place of group.places) {
      if (place.name === "") continue;
      const key = keyOfPlace(place);
      all.add(key);
      // A cluster that left the incident and joined it again is listed once, as it was last.
      if (listed.size < MOST_CLUSTERS || listed.has(key))
        listed.set(key, Object.assign(onlyClusterId(place), { labels: place.labels ?? {} }, times));
    }
  }
  return { clusters: [...listed.values()], clusterCount: all.size };
}

export const incidentOf = (
  { stuckAt, ...facts }: IncidentFacts,
  summary: string,
  groups: readonly EpisodeGroup[],
): Incident => ({
  ...facts,
  summary,
  ...timesOf(groups),
  ending: lifetimeOf(groups).closed?.ending,
  ...clustersOf(groups),
});

/** The episode that has the incident's latest wording. */
export const lastEpisode = <Row extends Lifetime>(episodes: readonly [Row, ...Row[]]): Row =>
  episodes.reduce((last, other) => ((other.closed?.at ?? Infinity) > (last.closed?.at ?? Infinity) ? other : last));

export const lastSummary = ({ finding }: Episode): string => (finding.last ?? latestWording(finding)).summary;

/** All episodes of an incident record the same revisions, each for as long as it was open. */
export function revisionsOf(episodes: readonly Episode[]): IncidentRecord["revisions"] {
  const all: (Wording & { at: number })[] = episodes
    .flatMap(({ finding, openedAt }) => [{ ...finding, at: openedAt }, ...(finding.revisions ?? [])])
    .map(({ at, severity, object, summary }) => ({ at, severity, object, summary }))
    .sort((a, b) => a.at - b.at);
  return all
    .filter((wording, index) => index === 0 || differs(all[index - 1] ?? wording, wording))
    .map(({ at, severity, summary }) => ({ at: timestamp(at), severity, summary }));
}
