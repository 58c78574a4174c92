import { isBlocking } from "@/lib/api/vocabulary";
import { formatDuration } from "@/lib/api/duration";
import { compareText, count, listNames } from "@/lib/api/words";
import type { ReplayedEpisode } from "@/lib/diagnosis/replay";
import { indent, paint, SEVERITY_COLOURS } from "./terminal";

/** As wide as a time and a verb, so that details line up under the summary. */
const MARGIN = " ".repeat("2026-06-01T12:00:00Z opened ".length);

function describeOpening({ finding, openedAt, closedAt }: ReplayedEpisode): string {
  const { severity, summary, rule, object, managementCluster, clusters, since, sinceIsLowerBound } = finding;
  const details = [
    summary,
    `${rule} on ${object} in ${managementCluster}`,
    ...(clusters.length > 0 ? [`${isBlocking(finding) ? "Holds up" : "Concerns"} ${listNames(clusters)}`] : []),
    `Since ${since}${sinceIsLowerBound ? " or later" : ""}${closedAt ? "" : ", still open"}`,
    ...(finding.runbook ? [`Runbook ${finding.runbook}`] : []),
  ];
  return `${openedAt} opened ${paint(SEVERITY_COLOURS[severity], severity.toUpperCase())} ${indent(details.join("\n"), MARGIN)}`;
}

function describeClosing({ finding, openedAt }: ReplayedEpisode, closedAt: string): string {
  const length = formatDuration(Date.parse(closedAt) - Date.parse(openedAt));
  const what = `${finding.rule} on ${finding.object} in ${finding.managementCluster}`;
  return `${closedAt} closed ${indent(what, MARGIN)}, after ${length}`;
}

/** What opened and closed, in the order of time, and a tally. */
export function describeEpisodes(episodes: readonly ReplayedEpisode[]): string {
  const entries = episodes.flatMap((episode) => {
    const { openedAt, closedAt } = episode;
    const opening = { at: openedAt, text: describeOpening(episode) };
    return closedAt ? [opening, { at: closedAt, text: describeClosing(episode, closedAt) }] : [opening];
  });
  const advisories = episodes.filter(({ finding }) => finding.severity === "info").length;
  const stillOpen = episodes.filter(({ closedAt }) => !closedAt).length;
  const tally = `${count(episodes.length - advisories, "finding")} and ${count(advisories, "advisory", "advisories")} opened. Still open: ${stillOpen}.`;
  const lines = entries.sort((a, b) => compareText(a.at, b.at)).map(({ text }) => text);
  return [...lines, ...(lines.length > 0 ? [""] : []), tally].join("\n");
}
