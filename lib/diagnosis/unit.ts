import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Churn } from "@/lib/capi/model/churn";
import { Resource } from "@/lib/capi/model/resource";
import { timesOf } from "@/lib/kube/conditions";
import { sameKind } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { SyncStatus } from "@/lib/kube/sync-status";
import type { RuleScope } from "@/lib/rules/rule";
import type { ClusterFacts } from "./cluster-facts";
import type { Evaluation } from "./evaluation";
import type { Fault } from "./fault";
import type { Outcome } from "./recovery";

/** What the rules of one scope run on: one cluster, one namespace, and so on. Parts of a place that do not apply are empty. */
export interface Unit extends ClusterId {
  scope: RuleScope;
  key: string;
  faults: Fault[];
  /** By key, what the objects show of each fault that is no longer detected. */
  outcomes?: ReadonlyMap<string, Outcome>;
  /** The sync status under which its rules last ran. */
  detectedUnder?: SyncStatus;
  evaluation?: Evaluation;
  /** The rest is a cluster's. `wasUnhealthy`: it was not healthy when its state was last known. */
  wasUnhealthy?: boolean;
  /** When Refloat last saw it become healthy. */
  recoveredAt?: number;
  churn?: Churn;
  /** Its objects as its rules last saw them, and as they did the time before. */
  objects?: readonly KubeObject[];
  formerObjects?: readonly KubeObject[];
  facts?: ClusterFacts;
  summary?: ClusterSummary;
}

/** The place of the unit of this scope that a cluster lies in. */
export function placeIn(scope: RuleScope, { managementCluster, namespace, name }: ClusterId): ClusterId {
  return {
    managementCluster: scope === "fleet" ? "" : managementCluster,
    namespace: scope === "management" ? "" : namespace,
    name: scope === "management" || scope === "namespace" ? "" : name,
  };
}

export function unitKey(scope: RuleScope, place: ClusterId): string {
  const { managementCluster, namespace, name } = placeIn(scope, place);
  return `${scope}\n${managementCluster}\n${namespace}\n${name}`;
}

export function clusterOfUnitKey(key: string): ClusterId | undefined {
  const [scope, managementCluster = "", namespace = "", name = ""] = key.split("\n");
  return scope === "cluster" ? { managementCluster, namespace, name } : undefined;
}

export const hadTimestamp = ({ formerObjects = [] }: Unit, time: number): boolean =>
  formerObjects.some((object) => {
    const { createdAt, deletingSince, conditions } = new Resource(object);
    return [createdAt, deletingSince, ...timesOf(conditions)].includes(time);
  });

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
