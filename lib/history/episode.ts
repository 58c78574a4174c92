import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import { formatDuration } from "@/lib/api/duration";
import { clusterIdOf } from "@/lib/api/vocabulary";
import { parseDisplayName } from "@/lib/kube/identity";
import type { Observation } from "./observation";

/** `unwatched`: it went while Refloat was down or blind, so the time of its closing is only an upper bound. */
export type Ending = "cleared" | "folded" | "unwatched";

/** One finding in one cluster, from its opening to its closing. The name is empty if it holds up no cluster. */
export interface Episode extends ClusterId {
  finding: Pick<Finding, "id" | "rule" | "severity" | "object" | "summary" | "since">;
  openedAt: number;
  closed?: { at: number; ending: Ending };
}

export const episodeKey = ({ finding, managementCluster, namespace, name }: Episode): string =>
  `${finding.id} ${managementCluster}/${namespace}/${name}`;

export function episodesOf(finding: Finding, openedAt: number): Episode[] {
  const { id, rule, severity, object, summary, since, managementCluster, clusters } = finding;
  const places = clusters.length > 0 ? clusters : [`${parseDisplayName(object)?.namespace ?? ""}/`];
  return places.map((place) => ({
    ...clusterIdOf(managementCluster, place),
    finding: { id, rule, severity, object, summary, since },
    openedAt,
  }));
}

const ENDINGS: Record<Ending, (lasted: string) => string> = {
  cleared: (lasted) => `The fault lasted ${lasted}.`,
  folded: () => "The fault remains, as a symptom of another cause.",
  unwatched: () => "It went while Refloat was not watching, at some time before this.",
};

export function observationsOfEpisode({ finding, openedAt, closed }: Episode): Observation[] {
  const { id, object, severity, summary, since } = finding;
  const about = { type: "finding", object } as const;
  const opening = {
    ...about,
    id: `${id}-${openedAt}-opened`,
    at: openedAt,
    tone: severity,
    summary: `Opened: ${summary}`,
  };
  if (!closed) return [opening];
  const detail = ENDINGS[closed.ending](formatDuration(closed.at - Date.parse(since)));
  const closing = { ...about, id: `${id}-${openedAt}-closed`, at: closed.at, summary: `Closed: ${summary}`, detail };
  return [opening, { ...closing, tone: "info" }];
}
