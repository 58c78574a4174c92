import type { ClusterId } from "@/lib/api/clusters";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readCluster } from "@/lib/capi/model/read-cluster";
import type { ClusterFacts } from "@/lib/diagnosis/cluster-facts";
import type { DiagnosisResults } from "@/lib/diagnosis/results";

/**
 * Computes a value from a cluster's model when it is first asked for, and again only after the cluster's rules have
 * run again. So `compute` must read nothing that the rules do not, and return no part of the model.
 * A caller that has already looked up the cluster's facts may pass them.
 */
export function perDiagnosis<Value>(
  compute: (cluster: Cluster, facts: ClusterFacts) => Value,
): (diagnosis: DiagnosisResults, id: ClusterId, facts?: ClusterFacts) => Value | undefined {
  const values = new WeakMap<ClusterFacts, Value | undefined>();
  return (diagnosis, id, facts = diagnosis.cluster(id)?.facts) => {
    if (!facts) return undefined;
    if (!values.has(facts)) {
      const reader = diagnosis.reader(id.managementCluster);
      const cluster = reader && readCluster(reader, id.namespace, id.name);
      values.set(facts, cluster && compute(cluster, facts));
    }
    return values.get(facts);
  };
}
