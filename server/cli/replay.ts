import { createReadStream } from "node:fs";
import { parse } from "node:path";
import { listNames } from "@/lib/api/words";
import { Replay } from "@/lib/diagnosis/replay";
import { timestamp } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies/objection";
import { DumpError, naming } from "@/server/sources/dump/dump-error";
import { readRecording } from "@/server/sources/recording/read-recording";
import type { OutputOptions } from "./check";
import { loadConfig } from "./config";
import { rulesOf } from "./configured-rules";
import { describeEpisodes } from "./describe-episodes";
import { settingsFor } from "./open-sources";
import { printable, printJson } from "./terminal";

export interface ReplayOptions extends OutputOptions {
  until?: number;
  config?: string;
}

export async function replay(path: string, { until, output, ...options }: ReplayOptions): Promise<number> {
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
    onWarning(`ends within the first state of ${listNames(unread)}, so nothing there was diagnosed.`);

  if (output === "json") printJson({ episodes });
  else {
    const heading = `${listNames(engine.managementClusters)}: a recording, from ${timestamp(span.from)} to ${timestamp(span.to)}`;
    process.stdout.write(`${printable(heading)}\n\n${describeEpisodes(episodes)}\n`);
  }
  return episodes.some(({ finding }) => finding.severity !== "info") ? 1 : 0;
}
