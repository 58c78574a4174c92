// What queries read of a cluster's model, beyond the facts that the diagnosis keeps.
import type { ClusterId } from "@/lib/api/clusters";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { derived } from "@/lib/kube/memoize";
import type { ClusterFacts } from "./cluster-facts";
import type { DiagnosisResults } from "./results";

/** A cluster's model, as the cache has it now. */
export function modelOf(diagnosis: DiagnosisResults, { managementCluster, namespace, name }: ClusterId) {
  const reader = diagnosis.reader(managementCluster);
  return reader && readCluster(reader, namespace, name);
}

/**
 * Computes a value from a cluster's model when it is first asked for, and again only after the cluster's rules have
 * run again. So `compute` must read nothing that the rules do not, and return no part of the model.
 * A caller that has already looked up the cluster's facts may pass them.
 */
export function perDiagnosis<Value>(
  compute: (cluster: Cluster, facts: ClusterFacts) => Value,
): (diagnosis: DiagnosisResults, id: ClusterId, facts?: ClusterFacts) => Value | undefined {
  const valueOf = derived((facts: ClusterFacts, diagnosis: DiagnosisResults, id: ClusterId) => {
    const cluster = modelOf(diagnosis, id);
    return cluster && compute(cluster, facts);
  });
  return (diagnosis, id, facts = diagnosis.cluster(id)?.facts) => facts && valueOf(facts, diagnosis, id);
}
