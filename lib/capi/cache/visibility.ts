import { textAt } from "@/lib/kube/fields";
import { kindKey, type GroupKind } from "@/lib/kube/identity";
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
