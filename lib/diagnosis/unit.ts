import type { ClusterSummary } from "@/lib/api/clusters";
import { sameKind } from "@/lib/kube/identity";
import type { Scope } from "@/lib/rules/rule";
import type { ClusterFacts } from "./cluster-facts";
import type { Place } from "./run-rules";
import type { Suspicion } from "./suspicion";
import type { Verdict } from "./verdict";

/** What the rules of one scope run on: one cluster, one namespace, and so on. Parts of a place that do not apply are empty. */
export interface Unit extends Place {
  scope: Scope;
  key: string;
  suspicions: Suspicion[];
  /** What is no longer detected, although nothing shows that it is over. */
  unrecovered?: Suspicion[];
  verdict?: Verdict;
  /** The rest is a cluster's. `wasUnhealthy`: it was not healthy when its state was last known. */
  wasUnhealthy?: boolean;
  /** When Refloat last saw it become healthy. */
  recoveredAt?: number;
  facts?: ClusterFacts;
  summary?: ClusterSummary;
}

/** The place of the unit of this scope that a cluster lies in. */
export function placeIn(scope: Scope, { managementCluster, namespace, name }: Place): Place {
  return {
    managementCluster: scope === "fleet" ? "" : managementCluster,
    namespace: scope === "management" ? "" : namespace,
    name: scope === "cluster" || scope === "fleet" ? name : "",
  };
}

export function unitKey(scope: Scope, place: Place): string {
  const { managementCluster, namespace, name } = placeIn(scope, place);
  return `${scope}\n${managementCluster}\n${namespace}\n${name}`;
}

/** Whether a suspicion of a wider scope bears on this cluster. */
export function concerns({ blinds, clusters }: Suspicion, cluster: Unit): boolean {
  if (blinds === "everything") return true;
  const here = blinds?.filter(({ namespace }) => namespace === undefined || namespace === cluster.namespace) ?? [];
  return (
    here.some((blind) => cluster.facts?.kinds.some((kind) => sameKind(kind, blind))) ||
    clusters.some((named) => unitKey("cluster", named) === cluster.key)
  );
}
