// A search for objects makes one pass over the caches. An index would cost memory all day for a search now and then.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { ObjectMatch, ObjectSearchResult } from "@/lib/api/clusters";
import { compareText } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { clusterIndexKeyOf, clusterOfIndexKey } from "@/lib/capi/cache/object-cache";
import { Machine } from "@/lib/capi/model/machine";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { CAPI_GROUP, CLUSTER, MACHINE } from "@/lib/capi/names";
import { isEvent } from "@/lib/kube/events";
import { displayName, groupOf, isKind, keyOf, refTo } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { Scope } from "@/server/auth/scope/scope";
import { wordsOf } from "@/server/features/clusters/list";
import { isEmptied } from "@/server/features/clusters/tree";

/** Other work gets its turn after this many objects, which take a few milliseconds. */
const SLICE = 1000;
const MOST_MATCHES = 8;
/** A shorter text must be the whole value. */
const SHORTEST_PART = 3;

type Found = Pick<ObjectMatch, "field" | "value" | "exact">;

interface Hit extends Found {
  reader: CacheReader;
  object: KubeObject;
}

function find(field: Found["field"], value: string | undefined, text: string): Found | undefined {
  if (!value?.toLowerCase().includes(text)) return undefined;
  const exact = value.length === text.length;
  return exact || text.length >= SHORTEST_PART ? { field, value, exact } : undefined;
}

function findInMachine(object: KubeObject, text: string): Found | undefined {
  const { nodeName, addresses, providerId } = new Machine(object);
  const found = [
    find("node", nodeName, text),
    ...addresses.map((address) => find("address", address, text)),
    find("providerID", providerId, text),
  ];
  return found.find((it) => it?.exact) ?? found.find(Boolean);
}

interface MachineFields {
  spec?: { providerID?: unknown };
  status?: { nodeRef?: { name?: unknown }; addresses?: unknown };
}

const has = (value: unknown, pattern: RegExp): boolean => typeof value === "string" && pattern.test(value);

/** A quick test that rules out nearly every object. It reads the fields directly, and allocates nothing. */
function mayMatch(object: KubeObject, pattern: RegExp): boolean {
  if (pattern.test(object.metadata.name)) return true;
  if (object.kind !== MACHINE.kind) return false;
  const { spec, status } = object as MachineFields;
  if (has(spec?.providerID, pattern) || has(status?.nodeRef?.name, pattern)) return true;
  if (!Array.isArray(status?.addresses)) return false;
  for (const entry of status.addresses as ({ address?: unknown } | null)[])
    if (has(entry?.address, pattern)) return true;
  return false;
}

/** kubectl writes a kind as `machine`, `machines` or `machines.cluster.x-k8s.io`. */
function isWithin({ managementCluster }: CacheReader, object: KubeObject, words: string[]): boolean {
  if (words.length === 0) return true;
  const [kind, group] = [object.kind.toLowerCase(), groupOf(object.apiVersion)];
  const place = `${managementCluster} ${kind} ${object.metadata.namespace ?? ""}`.toLowerCase();
  const spellings = [kind, `${kind}s`, `${kind}es`].flatMap((name) => [name, `${name}.${group}`]);
  return words.every((word) => place.includes(word) || spellings.includes(word));
}

/** The last word is looked for. Those before it, and the start of `Kind/namespace/name`, narrow the place and kind. */
function matcherFor(text: string): (reader: CacheReader, object: KubeObject) => Found | undefined {
  // A controller's log writes `Machine="namespace/name"`.
  const before = wordsOf(text.replaceAll('="', " "));
  const last = before.pop() ?? "";
  const path = last.split("/");
  const name = path.pop() ?? "";
  const pattern = new RegExp((name || last).replace(/\W/g, "\\$&"), "i");
  return (reader, object) => {
    if (!mayMatch(object, pattern)) return undefined;
    const named = find("name", object.metadata.name, name);
    const byName = named && isWithin(reader, object, path) ? named : undefined;
    const byField = !byName?.exact && isKind(object, MACHINE) ? findInMachine(object, last) : undefined;
    const found = byField?.exact ? byField : (byName ?? byField);
    return found && isWithin(reader, object, before) ? found : undefined;
  };
}

/** Gives the cluster whose page lists an object. Each cluster is read once. */
function pageFinder(): (hit: Hit) => string | undefined {
  const listed = new Map<string, Set<string>>();
  return ({ reader, object }) => {
    const id = clusterOfIndexKey(clusterIndexKeyOf(object) ?? "");
    if (!id) return undefined;
    const cluster = `${id.namespace}/${id.name}`;
    const place = `${reader.managementCluster}/${cluster}`;
    if (!listed.has(place)) {
      const resources = readClusterOrParts(reader, id.namespace, id.name)?.resources ?? [];
      listed.set(place, new Set(resources.flatMap((resource) => (isEmptied(resource) ? [] : resource.key))));
    }
    return listed.get(place)?.has(keyOf(object)) ? cluster : undefined;
  };
}

/** Several objects often share a name. People mean the one that Cluster API owns, and a template least of all. */
function rankOf(object: KubeObject, { exact }: Found): number {
  const inexact = exact ? 0 : 4;
  if (isKind(object, MACHINE) || isKind(object, CLUSTER)) return inexact;
  if (groupOf(object.apiVersion) === CAPI_GROUP) return inexact + 1;
  return inexact + (object.kind.endsWith("Template") ? 3 : 2);
}

export async function searchObjects(
  readers: readonly CacheReader[],
  text: string,
  scope: Scope,
  signal?: AbortSignal,
): Promise<ObjectSearchResult> {
  const match = matcherFor(text);
  const byRank = Array.from({ length: 8 }, (): Hit[] => []);
  let seen = 0;
  for (const reader of readers) {
    for (const object of reader.everything()) {
      if (++seen % SLICE === 0) await yieldToEventLoop(undefined, { signal });
      const found = match(reader, object);
      const hits = found && byRank[rankOf(object, found)];
      if (!hits || hits.length > MOST_MATCHES || isEvent(object)) continue;
      // The scope is asked before a match takes a place, so that what is out of scope crowds nothing out.
      if (scope.seesObject(reader.managementCluster, displayName(refTo(object))))
        hits.push({ ...found, reader, object });
    }
  }
  const hits = byRank.flatMap((same) => same.sort((a, b) => compareText(keyOf(a.object), keyOf(b.object))));
  const pageOf = pageFinder();
  return {
    objects: hits.slice(0, MOST_MATCHES).map((hit) => {
      const { reader, object, ...found } = hit;
      const ref = refTo(object);
      const { managementCluster } = reader;
      return { managementCluster, object: displayName(ref), group: ref.group, cluster: pageOf(hit), ...found };
    }),
    hasMore: hits.length > MOST_MATCHES,
  };
}
