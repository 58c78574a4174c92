// An incident is one opening of a finding. It has an episode for each cluster that the finding held up.
import type { Change } from "@/lib/api/changes";
import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { Finding } from "@/lib/api/findings";
import type { Incident, IncidentRecord } from "@/lib/api/incidents";
import { ENDINGS, type Ending } from "@/lib/api/vocabulary";
import type { Episode } from "@/lib/history/episode";
import { differs, latestWording, type Wording } from "@/lib/history/revisions";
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

export function incidentOf(
  { stuckAt, ...facts }: IncidentFacts,
  summary: string,
  episodes: readonly Omit<Episode, "finding">[],
): Incident {
  // A cluster that left the incident and joined it again is listed once, as it was last.
  const inOrder = episodes.filter(({ name }) => name !== "").sort((a, b) => a.openedAt - b.openedAt);
  const clusters = new Map(inOrder.map((it) => [clusterKey(it), it]));
  return {
    ...facts,
    summary,
    ...timesOf(episodes),
    ending: lifetimeOf(episodes).closed?.ending,
    clusters: [...clusters.values()].slice(0, MOST_CLUSTERS).map((episode) => {
      const { managementCluster, namespace, name, labels = {}, closed } = episode;
      return { managementCluster, namespace, name, labels, ...timesOf([episode]), stateAfter: closed?.stateAfter };
    }),
    clusterCount: clusters.size,
  };
}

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

/** One cluster's share of an incident, with just what lists and reports go by. */
export interface EpisodeRow extends Pick<Episode, "openedAt" | "closed">, Pick<IncidentFacts, "severity" | "stuckAt"> {
  incidentId: string;
  /** Many rows share the object, so what is derived from it need be derived only once. */
  place: ClusterId & Pick<Episode, "labels">;
  placeId: number;
  rule: string;
  /** Absent if nothing records the fault's start. */
  beganAt?: number;
}
