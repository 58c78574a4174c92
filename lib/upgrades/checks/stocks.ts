// What a new Machine takes from the management cluster, and how much of each is left.
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { providerOf } from "@/lib/capi/providers";
import { fieldsAt, numberAt } from "@/lib/kube/fields";
import { groupById } from "@/lib/kube/group-by";
import { keyOf, nameOf, objectKey, refTo, type ObjectRef } from "@/lib/kube/identity";
import { BUILT_IN_KINDS, RESOURCE_QUOTA } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";

export interface StockRef {
  type: "pool" | "hosts" | "quota";
  /** An address pool, the template that selects hosts, or a kind and namespace whose objects a quota may count. */
  ref: ObjectRef;
}

export interface Stock {
  /** The same for demands that draw on the same stock. */
  key: string;
  name: string;
  /** How many are free. Absent if the stock cannot be counted. */
  free?: number;
  whyUncounted?: string;
}

const unlisted = (reader: CacheReader, ref: ObjectRef): string | undefined =>
  reader.visibility(ref, ref.namespace) === "listed" ? undefined : reader.whyUnlisted(ref, ref.namespace);

function readPool(reader: CacheReader, ref: ObjectRef): Stock | undefined {
  const stock = { key: objectKey(ref), name: `addresses in ${nameOf(ref)}`, whyUncounted: unlisted(reader, ref) };
  const pool = stock.whyUncounted ? undefined : reader.get(ref);
  if (!pool) return stock;
  const { freeAddressesIn } = providerOf(ref);
  if (freeAddressesIn) return { ...stock, free: freeAddressesIn(pool) };
  // A pool that is backed by an outside service never reports a count.
  const free = numberAt(pool, "status.ipAddresses.free");
  return free === undefined && !ref.kind.includes("InCluster") ? undefined : { ...stock, free };
}

function readHosts(reader: CacheReader, ref: ObjectRef, group: ObjectRef): Stock | undefined {
  const { hosts } = providerOf(ref);
  if (!hosts) return undefined;
  const name = `${hosts.kind.kind}s for ${nameOf(ref)}`;
  const whyUncounted = unlisted(reader, ref) ?? unlisted(reader, { ...ref, ...hosts.kind });
  const template = reader.get(ref);
  if (whyUncounted || !template) return { key: objectKey(ref), name, whyUncounted };
  const free = reader
    .ofKind(hosts.kind)
    .filter((host) => host.metadata.namespace === ref.namespace && hosts.isFreeFor(template, host, group));
  return { key: free.map(keyOf).join(), name, free: free.length };
}

/** The API server writes a round count with a suffix, as in 2k. */
function parseCount(quantity: unknown): number {
  const [, digits, suffix = ""] = /^(\d+)([kMG]i?|Ki)?$/.exec(String(quantity)) ?? [];
  return (
    Number(digits) *
    (suffix.endsWith("i") ? 1024 : 1000) ** (suffix ? "KMG".indexOf(suffix.charAt(0).toUpperCase()) + 1 : 0)
  );
}

/** The tightest limit that a ResourceQuota puts on the number of objects of a kind. */
function readQuota(reader: CacheReader, ref: ObjectRef, quotas: readonly KubeObject[]): Stock | undefined {
  const { plural } = reader.syncStatusOf(ref) ?? BUILT_IN_KINDS.find(({ kind }) => kind === ref.kind) ?? {};
  const resources = ref.group ? [`count/${plural}.${ref.group}`] : [`count/${plural}`, `${plural}`];
  const limits = quotas.flatMap((quota) =>
    resources.flatMap((resource) => {
      const [hard, used = 0] = ["status.hard", "status.used"].map((path) => fieldsAt(quota, path)?.[resource]);
      const free = Math.max(0, parseCount(hard) - parseCount(used));
      const name = `${resource} in ${nameOf(refTo(quota))}`;
      return Number.isNaN(free) ? [] : { key: `${keyOf(quota)} ${resource}`, name, free };
    }),
  );
  return limits.toSorted((a, b) => a.free - b.free)[0];
}

/** Gives the function that reads a stock, once each. It gives nothing for one that sets no limit. */
export function stockReader(reader: CacheReader): (stock: StockRef, group: ObjectRef) => Stock | undefined {
  const quotas = groupById(reader.ofKind(RESOURCE_QUOTA), (quota) => refTo(quota).namespace);
  const stocks = new Map<string, Stock | undefined>();
  return ({ type, ref }, group) => {
    const limiting = quotas.get(ref.namespace);
    if (type === "quota" && !limiting) return undefined;
    // A host may be kept for one group.
    const key = `${objectKey(ref)} ${type === "hosts" ? objectKey(group) : ""}`;
    const read = {
      pool: () => readPool(reader, ref),
      hosts: () => readHosts(reader, ref, group),
      quota: () => readQuota(reader, ref, limiting ?? []),
    };
    if (!stocks.has(key)) stocks.set(key, read[type]());
    return stocks.get(key);
  };
}
