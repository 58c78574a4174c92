import { kindKey, refTo, sameKind, versionOf, type GroupKind } from "@/lib/kube/identity";
import { BUILT_IN_KINDS, CONFIG_MAP, CRD, kindDefinedBy, SECRET, type ApiKind } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import type { KindSyncStatus, SyncStatus } from "@/lib/kube/sync-status";
import { isCapiGroup } from "../names";

/** For a kind whose CRD the dump lacks. The plural is a guess, which only the wording of a kubectl command rests on. */
function kindOf(object: KubeObject): ApiKind {
  const ref = refTo(object);
  const plural = `${ref.kind
    .toLowerCase()
    .replace(/s$/, "se")
    .replace(/([^aeiou])y$/, "$1ie")}s`;
  const guessed = {
    group: ref.group,
    kind: ref.kind,
    version: versionOf(object.apiVersion),
    plural,
    namespaced: ref.namespace !== "",
  };
  return BUILT_IN_KINDS.find((kind) => sameKind(kind, ref)) ?? guessed;
}

const isOftenLeftOut = (kind: GroupKind): boolean => sameKind(kind, SECRET) || sameKind(kind, CONFIG_MAP);

/**
 * Infers a sync status for a dump. A kind counts as listed, in the namespaces that the dump covers, if the dump has its
 * CRD or one object of it. Dumps often leave out Secrets and ConfigMaps, so those count only in a namespace that has
 * one.
 */
export class DumpCoverage {
  private readonly kinds = new Map<string, ApiKind>();
  /** By kind, the namespaces that have an object of it. */
  private readonly homes = new Map<string, Set<string>>();
  private readonly namespaces = new Set<string>();

  /** True if the object adds to what is listed. */
  add(object: KubeObject): boolean {
    const { kinds, homes, namespaces } = this;
    const ref = refTo(object);
    const key = kindKey(ref);
    const size = () => kinds.size + namespaces.size + (isOftenLeftOut(ref) ? (homes.get(key)?.size ?? 0) : 0);
    const before = size();
    const defined = sameKind(ref, CRD) ? kindDefinedBy(object) : undefined;
    if (defined) kinds.set(kindKey(defined), defined);
    if (!kinds.has(key)) kinds.set(key, kindOf(object));
    homes.set(key, (homes.get(key) ?? new Set<string>()).add(ref.namespace));
    // A credential that a move took from a provider's namespace does not make that a namespace of the dump.
    if (ref.namespace !== "" && ref.kind !== SECRET.kind) namespaces.add(ref.namespace);
    return size() > before;
  }

  get syncStatus(): SyncStatus {
    const kinds = [...this.kinds].flatMap(([key, kind]): KindSyncStatus[] => {
      const listed = { ...kind, optional: !isCapiGroup(kind.group), state: "listed" } as const;
      if (!kind.namespaced) return [listed];
      const namespaces = isOftenLeftOut(kind) ? this.homes.get(key) : this.namespaces;
      return [...(namespaces ?? [])].map((namespace) => ({ ...listed, namespace }));
    });
    return { state: "connected", kinds, seesAllCrds: false };
  }
}

export function syncStatusOfDump(objects: readonly KubeObject[]): SyncStatus {
  const coverage = new DumpCoverage();
  for (const object of objects) coverage.add(object);
  return { ...coverage.syncStatus, isDump: true };
}
