import { basename, extname, resolve } from "node:path";
import { listNames } from "@/lib/api/words";
import { readDump } from "@/server/sources/dump/read-dump";
import { MemorySource } from "@/server/sources/memory-source";
import type { FixedClock, Source } from "@/server/sources/source";
import type { Config, ManagementClusterConfig } from "./config/config-schema";
import { customRulesOf } from "./config/configured-rules";
import type { SourceOptions } from "./options";
import { printable, type ProgressLine } from "./terminal";

export interface OpenSource {
  source: Source;
  settings: ManagementClusterConfig;
}

export const settingsFor = (config: Config, name: string): ManagementClusterConfig =>
  config.managementClusters.find((entry) => entry.context === name) ??
  config.managementClusters.find((entry) => entry.name === name) ??
  {};

async function openDump(
  argument: string,
  now: number | undefined,
  config: Config,
  progress: ProgressLine,
): Promise<OpenSource[]> {
  const [, given, path = argument] = /^([^=/]+)=(.+)$/s.exec(argument) ?? [];
  const { objects, modifiedAt, captures, skipped } = await readDump(path, (file) => progress.show(`Reading ${file}`));
  progress.clear();
  for (const { file, reason } of skipped) process.stderr.write(`${printable(`Skipped ${file}: ${reason}`)}\n`);
  const clockOr = (own: FixedClock): FixedClock => (now === undefined ? own : { now, from: "--now" });
  if (captures.length === 0) {
    const unpacked = path.replace(/\.gz$/i, "");
    const name = given ?? (path === "-" ? "stdin" : basename(resolve(unpacked), extname(unpacked)));
    const clock = clockOr({ now: modifiedAt, from: "file modification time" });
    return [
      {
        source: new MemorySource({ name, mode: "dump", objects, clock, skippedFiles: skipped }),
        settings: settingsFor(config, name),
      },
    ];
  }
  if (given && captures.length > 1) {
    const names = listNames(captures.map(({ name }) => name));
    throw new Error(`${path} holds ${names}, which cannot share the name "${given}". Name one of its folders.`);
  }
  return captures.map(({ capturedAt, patience, ...capture }) => {
    const name = given ?? capture.name;
    const clock = clockOr({ now: capturedAt, from: "capture time" });
    const settings = settingsFor(config, name);
    return {
      source: new MemorySource({ ...capture, name, mode: "dump", clock, skippedFiles: skipped }),
      settings: { ...settings, patience: { ...patience, ...config.patience, ...settings.patience } },
    };
  });
}

// Only live sources pay for loading the HTTP client and its proxy agents.
async function openLive(options: SourceOptions, config: Config): Promise<OpenSource[]> {
  const { loadConnections } = await import("@/server/sources/live/load-connections");
  const { createLiveSource } = await import("@/server/sources/live/live-source");
  const { context: contexts = [], allContexts = false } = options;
  const chosenByFlags = contexts.length > 0 || allContexts || config.managementClusters.length === 0;
  const requests = chosenByFlags
    ? [{ kubeconfig: options.kubeconfig ?? config.kubeconfig, contexts, allContexts, entry: undefined }]
    : config.managementClusters.map((entry) => ({
        kubeconfig: entry.kubeconfig ?? options.kubeconfig ?? config.kubeconfig,
        contexts: entry.context === undefined ? [] : [entry.context],
        allContexts: false,
        entry,
      }));

  const extraKinds = customRulesOf(config).map(({ match }) => match);
  const opened: OpenSource[] = [];
  for (const { entry, ...request } of requests) {
    for (const connection of loadConnections(request)) {
      const settings = entry ?? settingsFor(config, connection.name);
      const name = settings.name ?? connection.name;
      const { namespaces, workloads: wanted = options.workloads } = settings;
      const { contexts = {}, kubeconfig = request.kubeconfig } = typeof wanted === "object" ? wanted : {};
      const connect = ([cluster, context]: [string, string]) =>
        loadConnections({ kubeconfig, contexts: [context], allContexts: false }).map((it) => [cluster, it] as const);
      const workloads = wanted ? new Map(Object.entries(contexts).flatMap(connect)) : undefined;
      opened.push({
        source: createLiveSource({ name, connection, namespaces, extraKinds, workloads }),
        settings,
      });
    }
  }
  return opened;
}

async function fallsBackToDemo(options: SourceOptions, config: Config): Promise<boolean> {
  if (!options.demoWithoutKubeconfig || config.kubeconfig || config.managementClusters.length > 0) return false;
  const { hasKubeconfig } = await import("@/server/sources/live/load-connections");
  return !hasKubeconfig();
}

/** Flags choose the sources. Without any, the config does, and without that it is the current context. */
export async function openSources(
  options: SourceOptions,
  config: Config,
  progress: ProgressLine,
): Promise<OpenSource[]> {
  const { snapshot: dumps = [], now } = options;
  const namesLive = Boolean(options.kubeconfig ?? options.context ?? options.allContexts);
  if (options.demo && (namesLive || dumps.length > 0)) throw new Error("--demo cannot be mixed with other sources");
  if (now !== undefined && (namesLive || dumps.length === 0))
    throw new Error("--now is only for dumps: use it with --snapshot alone");
  if (options.workloads && dumps.length > 0 && !namesLive)
    throw new Error("--workloads needs a live management cluster: a dump holds no credentials");
  if (dumps.filter((dump) => /(^|=)-$/.test(dump)).length > 1)
    throw new Error("Only one --snapshot can read standard input");

  if (options.demo || (!namesLive && dumps.length === 0 && (await fallsBackToDemo(options, config)))) {
    const { createDemoSources } = await import("@/server/sources/demo-source");
    return createDemoSources({ workloads: true }).map((source) => ({ source, settings: {} }));
  }

  const opened = namesLive || dumps.length === 0 ? await openLive(options, config) : [];
  for (const dump of dumps) opened.push(...(await openDump(dump, now, config, progress)));
  const names = opened.map(({ source }) => source.name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated)
    throw new Error(
      `Two management clusters are called "${repeated}". Name one with --snapshot NAME=PATH, or with "name" in the config.`,
    );
  return opened;
}
