import type { ClusterSummary } from "@/lib/api/clusters";
import { sameKind } from "@/lib/kube/identity";
import type { RuleScope } from "@/lib/rules/rule";
import type { ClusterFacts } from "./cluster-facts";
import type { Evaluation } from "./evaluation";
import type { Fault } from "./fault";
import type { Place } from "./run-rules";

/** What the rules of one scope run on: one cluster, one namespace, and so on. Parts of a place that do not apply are empty. */
export interface Unit extends Place {
  scope: RuleScope;
  key: string;
  faults: Fault[];
  /** What is no longer detected, although nothing shows that it is over. */
  unrecovered?: Fault[];
  evaluation?: Evaluation;
  /** The rest is a cluster's. `wasUnhealthy`: it was not healthy when its state was last known. */
  wasUnhealthy?: boolean;
  /** When Refloat last saw it become healthy. */
  recoveredAt?: number;
  facts?: ClusterFacts;
  summary?: ClusterSummary;
}

/** The place of the unit of this scope that a cluster lies in. */
export function placeIn(scope: RuleScope, { managementCluster, namespace, name }: Place): Place {
  return {
    managementCluster: scope === "fleet" ? "" : managementCluster,
    namespace: scope === "management" ? "" : namespace,
    name: scope === "management" || scope === "namespace" ? "" : name,
  };
}

export function unitKey(scope: RuleScope, place: Place): string {
  const { managementCluster, namespace, name } = placeIn(scope, place);
  return `${scope}\n${managementCluster}\n${namespace}\n${name}`;
}

/** Whether a fault of a wider scope concerns this cluster. */
export function concerns({ marksUnknown, clusters }: Fault, cluster: Unit): boolean {
  if (marksUnknown === "everything") return true;
  const here =
    marksUnknown?.filter(({ namespace }) => namespace === undefined || namespace === cluster.namespace) ?? [];
  return (
    here.some((unknownKind) => cluster.facts?.kinds.some((kind) => sameKind(kind, unknownKind))) ||
    clusters.some((named) => unitKey("cluster", named) === cluster.key)
  );
}
