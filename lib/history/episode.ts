import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { formatDuration } from "@/lib/api/duration";
import type { Finding } from "@/lib/api/findings";
import type { Ending, StateAfter } from "@/lib/api/vocabulary";
import { parseDisplayName } from "@/lib/kube/identity";
import type { Observation } from "./observation";
import {
  differs,
  hasNewMessage,
  hasNewSummary,
  latestWording,
  MAX_REVISIONS,
  MAX_REWORDINGS,
  wordingOf,
  type Revised,
  type Revision,
  type Wording,
} from "./revisions";

/** The name is empty if the finding holds up no cluster. */
export interface EpisodePlace extends ClusterId {
  /** The Cluster's, when the episode opened. */
  labels?: Record<string, string>;
}

/** One finding in one cluster, from its opening to its closing. */
export interface Episode extends EpisodePlace {
  finding: Pick<Finding, "id" | "rule" | "since" | "sinceIsLowerBound"> & Revised;
  openedAt: number;
  closed?: { at: number; ending: Ending; stateAfter?: StateAfter };
}

export const episodeKey = ({ finding, managementCluster, namespace, name }: Episode): string =>
  `${finding.id} ${managementCluster}/${namespace}/${name}`;

export function episodesOf(finding: Finding, openedAt: number): Episode[] {
  const { id, rule, object, since, sinceIsLowerBound, managementCluster, clusters } = finding;
  const places = clusters.length > 0 ? clusters : [`${parseDisplayName(object)?.namespace ?? ""}/`];
  return places.map((place) => ({
    ...clusterIdOf(managementCluster, place),
    finding: { id, rule, since, sinceIsLowerBound, ...wordingOf(finding) },
    openedAt,
  }));
}

const ENDINGS: Record<Ending, (lasted: string) => string> = {
  cleared: (lasted) => `It closed ${lasted} after the fault began.`,
  folded: () => "The fault remains, as a symptom of another cause.",
  unwatched: () => "It went while Refloat was not watching, at some time before this.",
  unreported: () => "Its rule was turned off or removed. The fault may remain.",
};

/** What the entry of a revision must say if it is the one that reaches a cap. */
const CAPS: Record<number, string | undefined> = {
  [MAX_REWORDINGS]: "From here on, only changes of severity are recorded.",
  [MAX_REVISIONS]: "Further changes are not recorded.",
};

function describeRevision(from: Wording, to: Revision, ordinal: number): Pick<Observation, "summary" | "detail"> {
  const change = from.severity === to.severity ? "Reworded" : `Changed from ${from.severity} to ${to.severity}`;
  const sentences = [
    hasNewSummary(from, to) && !hasNewMessage(from, to) && `It read “${from.summary}”.`,
    hasNewMessage(from, to) && `The message changed from “${from.message?.detail}” to “${to.message?.detail}”.`,
    to.unwatched && "It changed while Refloat was not watching, at some time before this.",
    CAPS[ordinal],
  ];
  return { summary: `${change}: ${to.summary}`, detail: sentences.filter(Boolean).join(" ") || undefined };
}

export function observationsOfEpisode({ finding, openedAt, closed }: Episode): Observation[] {
  const { id, since, sinceIsLowerBound, revisions = [] } = finding;
  const about = (what: string, at: number, object: string) =>
    ({ type: "finding", id: `${id}-${openedAt}-${what}`, at, object }) as const;
  const lastedUntil = (at: number) => `${sinceIsLowerBound ? "at most " : ""}${formatDuration(at - Date.parse(since))}`;

  const opening: Observation = {
    ...about("opened", openedAt, finding.object),
    tone: finding.severity,
    summary: `Opened: ${finding.summary}`,
    detail: sinceIsLowerBound
      ? `Refloat first reported it at this time. The fault began ${lastedUntil(openedAt)} earlier.`
      : undefined,
  };
  const changes = revisions.flatMap((to, index): Observation[] => {
    const from = revisions[index - 1] ?? finding;
    // Narrowed to a scope, a revision may have nothing left to tell.
    if (!differs(from, to)) return [];
    const ordinal = index + 1;
    return [
      { ...about(`changed-${ordinal}`, to.at, to.object), tone: to.severity, ...describeRevision(from, to, ordinal) },
    ];
  });
  if (!closed) return [opening, ...changes];

  const { object, summary } = finding.last ?? latestWording(finding);
  const detail = ENDINGS[closed.ending](lastedUntil(closed.at));
  return [
    opening,
    ...changes,
    { ...about("closed", closed.at, object), tone: "info", summary: `Closed: ${summary}`, detail },
  ];
}
