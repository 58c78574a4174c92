// Reads a unit's subject from the caches, and runs the rules of its scope on it.

import { compareText } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { orphansOf } from "@/lib/capi/model/parts";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { factsOf } from "./cluster-facts";
import type { Memory } from "./evaluation";
import type { Fault } from "./fault";
import { unrecovered } from "./recovery";
import { runRules } from "./run-rules";
import type { DiagnosisSettings } from "./settings";
import type { Unit } from "./unit";

export type Detected = Pick<Unit, "faults" | "facts" | "unrecovered">;

interface Context {
  settings: DiagnosisSettings;
  readerOf: (managementCluster: string) => CacheReader | undefined;
  /** The clusters in a unit of a wider scope. */
  members: ReadonlySet<Unit>;
  previous: Memory | undefined;
}

function clusterOf({ managementCluster, namespace, name }: Unit, { readerOf }: Context): Cluster | undefined {
  const reader = readerOf(managementCluster);
  return reader && readClusterOrParts(reader, namespace, name);
}

function unrecoveredIn(cluster: Cluster, detected: readonly Fault[], { previous, settings }: Context): Fault[] {
  const { states = [], remembered = [] } = previous ?? {};
  if (states.length + remembered.length === 0 || settings.isInMemory?.(cluster.managementCluster)) return [];
  const keys = new Set(detected.map(({ key }) => key));
  const undetected = [...states, ...remembered]
    .filter(({ undetectedAt, isUnrecovered }) => undetectedAt === undefined || isUnrecovered)
    .flatMap(({ fault }) => (keys.has(fault.key) ? [] : fault));
  return unrecovered(cluster, undetected, settings.rules);
}

function inCluster(unit: Unit, context: Context): Detected | undefined {
  const cluster = clusterOf(unit, context);
  if (!cluster) return undefined;
  const facts = factsOf(cluster);
  const faults = runRules("cluster", cluster, unit, context.settings);
  return { facts, faults, unrecovered: unrecoveredIn(cluster, faults, context) };
}

function inNamesakes(context: Context): Detected | undefined {
  const namesakes = [...context.members].sort((a, b) => compareText(a.key, b.key));
  const [first, second] = namesakes;
  if (!first || !second) return undefined;
  const clusters = namesakes.flatMap((member) => clusterOf(member, context) ?? []);
  const whole = clusters.filter(({ isPartial }) => !isPartial);
  return { faults: whole.length > 1 ? runRules("fleet", whole, first, context.settings) : [] };
}

function inOrphans(unit: Unit, reader: CacheReader, settings: DiagnosisSettings): Detected | undefined {
  const { namespace, name } = unit;
  const parts = orphansOf(reader, namespace, name);
  if (parts.length === 0) return undefined;
  return { faults: runRules("orphans", { reader, namespace, name, parts }, unit, settings) };
}

/** Gives nothing if the unit's subject is gone. */
export function detectIn(unit: Unit, context: Context): Detected | undefined {
  if (unit.scope === "cluster") return inCluster(unit, context);
  if (unit.scope === "fleet") return inNamesakes(context);
  const { settings, members } = context;
  const reader = context.readerOf(unit.managementCluster);
  if (!reader) return undefined;
  if (unit.scope === "management") return { faults: runRules("management", reader, unit, settings) };
  if (unit.scope === "orphans") return inOrphans(unit, reader, settings);
  if (members.size === 0) return undefined;
  return { faults: runRules("namespace", { reader, namespace: unit.namespace }, unit, settings) };
}
