import { createReadStream } from "node:fs";
import { parse } from "node:path";
import { formatDuration } from "@/lib/api/duration";
import { isBlocking } from "@/lib/api/finding-words";
import { compareText, count, listNames } from "@/lib/api/words";
import { Replay, type ReplayedEpisode } from "@/lib/diagnosis/replay";
import { timestamp } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { rulesOf } from "@/server/cli/config/configured-rules";
import { loadConfig } from "@/server/cli/config/load-config";
import { settingsFor } from "@/server/cli/open-sources";
import { indent, paint, printable, printJson, SEVERITY_COLOURS } from "@/server/cli/terminal";
import { optimizeLater } from "@/server/fleet/tune-v8";
import { DumpError, naming } from "@/server/sources/dump/dump-error";
import { readRecording } from "@/server/sources/recording/read-recording";
import type { OutputOptions } from "./check";

/** The margin is as wide as a time and a verb, so that details line up under the summary. */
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
function describeEpisodes(episodes: readonly ReplayedEpisode[]): string {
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

interface ReplayOptions extends OutputOptions {
  until?: number;
  config?: string;
}

export async function replay(path: string, { until, output, ...options }: ReplayOptions): Promise<number> {
  optimizeLater();
  const config = await loadConfig(options.config);
  const patienceOf = (rule: string, name: string) =>
    settingsFor(config, name).patience?.[rule] ?? config.patience[rule];
  const engine = new Replay([], {
    ...rulesOf(config),
    objectionTo,
    patienceOf,
    resolveAfter: config.alerts.resolveAfter,
  });

  const isStdin = path === "-";
  const label = isStdin ? "standard input" : path;
  const defaultName = isStdin ? "stdin" : parse(path.replace(/\.gz$/i, "")).name;
  const onWarning = (message: string) => console.error(printable(`refloat: warning: ${label}: ${message}`));
  const span = { from: Infinity, to: until ?? -Infinity };

  await naming(label, async () => {
    const input = isStdin ? process.stdin : createReadStream(path);
    for await (const change of readRecording(input, { defaultName, onWarning })) {
      span.from = Math.min(span.from, change.at);
      if (until !== undefined && change.at > until) break;
      span.to = Math.max(span.to, change.at);
      engine.apply(change);
    }
    if (span.to < span.from) throw new DumpError(`begins at ${new Date(span.from).toISOString()}, after --until`);
  });
  const episodes = engine.finish(until);
  const unread = engine.managementClusters.filter((name) => !engine.diagnosis.hasDiagnosed(name));
  if (unread.length > 0)
    throw new Error(`${label}: ends within the first state of ${listNames(unread)}, so nothing can be judged.`);

  if (output === "json") printJson({ episodes });
  else {
    const heading = `${listNames(engine.managementClusters)}: a recording, from ${timestamp(span.from)} to ${timestamp(span.to)}`;
    process.stdout.write(`${printable(heading)}\n\n${describeEpisodes(episodes)}\n`);
  }
  return episodes.some(({ finding }) => finding.severity !== "info") ? 1 : 0;
}
