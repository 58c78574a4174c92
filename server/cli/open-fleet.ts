import { count, listNames } from "@/lib/api/words";
import { DEMO_DISPLAY } from "@/lib/demo/settings";
import { Fleet } from "@/server/fleet/fleet";
import type { Config } from "./config/config-schema";
import { customRulesOf, rulesOf } from "./config/configured-rules";
import { loadConfig } from "./config/load-config";
import { openSources, type OpenSource } from "./open-sources";
import type { SourceOptions } from "./options";
import { createProgress } from "./terminal";

const PROGRESS_INTERVAL = 250;

export interface OpenFleet {
  fleet: Fleet;
  config: Config;
  sources: OpenSource[];
}

/** The fleet that the flags and the config describe, not yet started. */
export async function openFleet(options: SourceOptions): Promise<OpenFleet> {
  const config = await loadConfig(options.config);
  const progress = createProgress();
  const sources = await openSources(options, config, progress).finally(() => progress.clear());
  const settings = new Map(sources.map(({ source, settings }) => [source.name, settings]));
  const patienceOf = (rule: string, name: string) => settings.get(name)?.patience?.[rule] ?? config.patience[rule];
  const defaults = sources.every(({ source }) => source.mode === "demo") ? DEMO_DISPLAY : { labels: [], links: [] };
  return {
    fleet: new Fleet(
      sources.map(({ source }) => source),
      { ...rulesOf(config), patienceOf, resolveAfter: config.alerts.resolveAfter },
      {
        labels: config.labels ?? defaults.labels,
        links: config.links ?? defaults.links,
        endOfSupport: config.endOfSupport,
      },
      customRulesOf(config),
    ),
    config,
    sources,
  };
}

/** Runs `work` once the fleet has been read, for commands that read it once and end. */
export async function withSyncedFleet<Result>(
  options: SourceOptions,
  work: (open: OpenFleet) => Result | Promise<Result>,
): Promise<Result> {
  const open = await openFleet(options);
  const { fleet } = open;
  const progress = createProgress();
  const report = () => {
    const waiting = fleet.caches.filter(({ name }) => !fleet.diagnosis.hasDiagnosed(name));
    const objects = count(
      waiting.reduce((sum, { size }) => sum + size, 0),
      "object",
    );
    if (waiting.length > 0) progress.show(`Reading ${listNames(waiting.map(({ name }) => name))}: ${objects}`);
  };
  const timer = setInterval(report, PROGRESS_INTERVAL);
  try {
    report();
    fleet.start();
    await fleet.whenReady();
    progress.clear();
    return await work(open);
  } finally {
    clearInterval(timer);
    fleet.stop();
  }
}
