// Reads a unit's subject from the caches, and runs the rules of its scope on it.

import { compareText } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { churnOf, type Churn } from "@/lib/capi/model/churn";
import type { Cluster } from "@/lib/capi/model/cluster";
import { orphansOf } from "@/lib/capi/model/parts";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { CLUSTER } from "@/lib/capi/names";
import { factsOf } from "./cluster-facts";
import type { Fault } from "./fault";
import type { Memory } from "./fault-state";
import { outcomesOf } from "./recovery";
import { runRules, type DiagnosisSettings } from "./run-rules";
import type { Unit } from "./unit";

export type Detected = Pick<Unit, "faults" | "facts" | "outcomes" | "churn" | "objects">;

interface Context {
  settings: DiagnosisSettings;
  readerOf: (managementCluster: string) => CacheReader | undefined;
  /** The clusters in a unit of a wider scope. */
  members: ReadonlySet<Unit>;
  previous: Memory | undefined;
  /** The last that is known of a cluster's churn. */
  churn: Churn | undefined;
  now: number;
}

function clusterOf({ managementCluster, namespace, name }: Unit, { readerOf }: Context): Cluster | undefined {
  const reader = readerOf(managementCluster);
  return reader && readClusterOrParts(reader, namespace, name);
}

function outcomesIn(cluster: Cluster, detected: readonly Fault[], { previous, settings }: Context) {
  const { states = [], remembered = [] } = previous ?? {};
  if (states.length + remembered.length === 0 || settings.isInMemory?.(cluster.managementCluster)) return undefined;
  const keys = new Set(detected.map(({ key }) => key));
  const undetected = [...states, ...remembered]
    .filter(({ undetectedAt, isUnrecovered }) => undetectedAt === undefined || isUnrecovered)
    .flatMap(({ fault }) => (keys.has(fault.key) ? [] : fault));
  return outcomesOf(cluster, undetected, settings.rules);
}

/** After a restart during an outage, all that is known of a cluster is the faults that were stored. */
function inUnreadCluster({ managementCluster, namespace }: Unit, { readerOf, previous }: Context) {
  const isUnread = readerOf(managementCluster)?.visibility(CLUSTER, namespace) === "unreadable";
  return isUnread && previous ? { faults: [], facts: undefined } : undefined;
}

function inCluster(unit: Unit, context: Context): Detected | undefined {
  const cluster = clusterOf(unit, context);
  if (!cluster) return inUnreadCluster(unit, context);
  cluster.churn = churnOf(cluster, context.churn, context.now);
  const facts = factsOf(cluster);
  const faults = runRules("cluster", cluster, unit, context.settings);
  const objects = cluster.resources.map(({ object }) => object);
  return { facts, faults, objects, churn: cluster.churn, outcomes: outcomesIn(cluster, faults, context) };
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
