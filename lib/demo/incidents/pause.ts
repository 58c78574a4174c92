import type { ClusterDraft } from "../cluster-draft";
import { set } from "../draft";

export function pauseCluster(draft: ClusterDraft, ago: number, manager = "kubectl-patch"): void {
  const { cluster } = draft;
  const claim = {
    manager,
    operation: "Update",
    apiVersion: cluster.apiVersion,
    time: draft.ago(ago),
    fieldsType: "FieldsV1",
  };
  set(cluster, {
    "spec.paused": true,
    "metadata.managedFields": [{ ...claim, fieldsV1: { "f:spec": { "f:paused": {} } } }],
  });
  for (const object of draft.objects.filter(({ status }) => status)) {
    draft.newConditions(object, ["Paused=True/Paused"], { ago, message: "Cluster spec.paused is set to true" });
  }
}
