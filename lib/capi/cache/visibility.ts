import { textAt } from "@/lib/kube/fields";
import { kindKey, sameKind, type GroupKind } from "@/lib/kube/identity";
import { BUILT_IN_KINDS, CRD } from "@/lib/kube/kinds";
import { isCapiGroup } from "../names";
import { indexKey, type ObjectCache } from "./object-cache";

/**
 * `listed`: an object that is not in the cache does not exist. `unreadable`: the cached objects may be out of date.
 * `unlisted`: the source does not read this kind here, as when a dump has none of it.
 */
export type Visibility = "listed" | "unreadable" | "unlisted";

const isBuiltIn = (kind: GroupKind) => BUILT_IN_KINDS.some((builtIn) => kindKey(builtIn) === kindKey(kind));

function isNotInstalled(cache: ObjectCache, kind: GroupKind): boolean {
  if (!cache.syncStatus.seesAllCrds || cache.syncStatusOf(kind) || isBuiltIn(kind)) return false;
  // Other groups without a CRD may be Kubernetes' own, or served by an aggregated API server.
  if (!isCapiGroup(kind.group) && (!kind.group.includes(".") || kind.group.endsWith(".k8s.io"))) return false;
  const defines = (crd: unknown) =>
    textAt(crd, "spec.names.kind") === kind.kind && textAt(crd, "spec.group") === kind.group;
  return !cache.byIndex(indexKey.kind(CRD)).some(defines);
}

export function visibilityOf(cache: ObjectCache, kind: GroupKind, namespace: string): Visibility {
  if (cache.syncStatus.state !== "connected") return "unreadable";
  const syncStatus = cache.syncStatusOf(kind, namespace);
  if (syncStatus) return syncStatus.state === "listed" ? "listed" : "unreadable";
  return isNotInstalled(cache, kind) ? "listed" : "unlisted";
}

export function whyUnlisted(cache: ObjectCache, kind: GroupKind, namespace: string): string {
  const { state, isDump, namespaces } = cache.syncStatus;
  if (state !== "connected") return "the management cluster cannot be read";
  const own = cache.syncStatusOf(kind, namespace);
  const plural = (own ?? cache.syncStatusOf(kind) ?? BUILT_IN_KINDS.find((it) => sameKind(it, kind)))?.plural;
  const resource = plural ? [plural, kind.group].filter(Boolean).join(".") : `${kind.kind} objects`;
  if (own?.problem?.cause === "forbidden")
    return `Refloat lacks the right to list and watch ${resource}${own.namespace ? ` in ${own.namespace}` : ""}`;
  if (own && own.state !== "listed")
    return `${resource} cannot be listed: ${own.problem?.message ?? "they are still loading"}`;
  if (isDump) return `the dump has no ${resource}${namespace && ` of ${namespace}`}`;
  return namespaces
    ? "Refloat reads only some namespaces"
    : `Refloat does not read ${resource}${namespace && ` in ${namespace}`}`;
}
