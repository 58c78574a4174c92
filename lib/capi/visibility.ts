import { kindKey, type GroupKind } from "@/lib/kube/identity";
import { BUILT_IN_KINDS, CRD } from "@/lib/kube/kinds";
import { textAt } from "@/lib/kube/fields";
import { topic, type Inventory } from "./inventory";
import { isCapiGroup } from "./names";

/**
 * `listed`: what is not in the inventory does not exist. `unreadable`: what is there may be out of date.
 * `unlisted`: the source does not read this kind here, as when a dump has none of it.
 */
export type Visibility = "listed" | "unreadable" | "unlisted";

const isBuiltIn = (kind: GroupKind) => BUILT_IN_KINDS.some((builtIn) => kindKey(builtIn) === kindKey(kind));

function isNotInstalled(inventory: Inventory, kind: GroupKind): boolean {
  if (!inventory.sight.seesAllCrds || inventory.sightOf(kind) || isBuiltIn(kind)) return false;
  // Other groups without a CRD may be Kubernetes' own, or served by an aggregated API server.
  if (!isCapiGroup(kind.group) && (!kind.group.includes(".") || kind.group.endsWith(".k8s.io"))) return false;
  const defines = (crd: unknown) =>
    textAt(crd, "spec.names.kind") === kind.kind && textAt(crd, "spec.group") === kind.group;
  return !inventory.shelf(topic.kind(CRD)).some(defines);
}

export function visibilityOf(inventory: Inventory, kind: GroupKind, namespace: string): Visibility {
  if (inventory.sight.state !== "connected") return "unreadable";
  const sight = inventory.sightOf(kind, namespace);
  if (sight) return sight.state === "listed" ? "listed" : "unreadable";
  return isNotInstalled(inventory, kind) ? "listed" : "unlisted";
}
