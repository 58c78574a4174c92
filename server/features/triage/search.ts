import type { ClusterSummary, ObjectMatch, ObjectSearchResult } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { SearchView } from "@/lib/api/views";
import { compareText } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { clusterIndexKeyOf, clusterOfIndexKey } from "@/lib/capi/cache/object-cache";
import { Machine } from "@/lib/capi/model/machine";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { CLUSTER, MACHINE } from "@/lib/capi/names";
import { isEvent } from "@/lib/kube/events";
import { displayName, isKind, keyOf, refTo } from "@/lib/kube/identity";
import { derived } from "@/lib/kube/memoize";
import type { KubeObject } from "@/lib/kube/object";
import { narrow, wordsOf } from "@/server/features/clusters/list";
import { isEmptied } from "@/server/features/clusters/tree";

const MOST_CLUSTERS = 6;
const MOST_FINDINGS = 4;

/** Puts one space before each word. In prose only the start of a word counts, or "edge" would find "ledger". */
const spaced = (text: string): string => ` ${text}`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");

/** An alert from another system names a Node, a Pod or an error, so the search covers the evidence too. */
const textOf = derived(({ id, rule, managementCluster, object, summary, evidence, symptoms }: Finding) => {
  const cited = [
    ...evidence.flatMap(({ object, detail }) => [object, detail]),
    ...symptoms.map(({ object }) => object),
  ];
  return spaced(`${[id, rule, managementCluster, object, summary, ...cited].join(" ")} `);
});

export function searchView(fleet: readonly ClusterSummary[], findings: readonly Finding[], text: string): SearchView {
  const words = wordsOf(text);
  const starts = words.map(spaced);
  const matching = narrow(fleet, { search: text });
  const names = words.map((word) => word.split("/").at(-1));
  const named = matching.filter(({ name }) => names.includes(name));
  const candidates = named.length > 0 ? named : matching;
  return {
    clusters: [...new Set([...named, ...matching.slice(0, MOST_CLUSTERS)])].slice(0, MOST_CLUSTERS),
    clusterCount: matching.length,
    findings: findings
      .filter((finding) => starts.every((start) => textOf(finding).includes(start)))
      .slice(0, MOST_FINDINGS)
      .map(({ id, severity, summary, managementCluster, object }) => ({
        id,
        severity,
        summary,
        managementCluster,
        object,
      })),
    meant: candidates.length === 1 ? candidates[0] : undefined,
  };
}

// A search for objects makes one pass over the caches. An index would cost memory all day for a search now and then.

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

const isWithin = ({ managementCluster }: CacheReader, { kind, metadata }: KubeObject, words: string[]): boolean =>
  words.every((word) => `${managementCluster} ${kind} ${metadata.namespace ?? ""}`.toLowerCase().includes(word));

/** The last word is looked for. Those before it, and the start of `Kind/namespace/name`, narrow the place and kind. */
function matcherFor(text: string): (reader: CacheReader, object: KubeObject) => Found | undefined {
  const before = wordsOf(text);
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

const rankOf = (object: KubeObject, { exact }: Found): number =>
  (exact ? 0 : 2) + (isKind(object, MACHINE) || isKind(object, CLUSTER) ? 0 : 1);

/** `sees` is asked before a match takes a place, so that what is out of scope crowds nothing out. */
export function searchObjects(
  readers: readonly CacheReader[],
  text: string,
  sees: (managementCluster: string, object: string) => boolean = () => true,
): ObjectSearchResult {
  const match = matcherFor(text);
  const byRank: Hit[][] = [[], [], [], []];
  for (const reader of readers) {
    for (const object of reader.everything()) {
      const found = match(reader, object);
      const hits = found && byRank[rankOf(object, found)];
      if (!hits || hits.length > MOST_MATCHES || isEvent(object)) continue;
      if (sees(reader.managementCluster, displayName(refTo(object)))) hits.push({ ...found, reader, object });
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
