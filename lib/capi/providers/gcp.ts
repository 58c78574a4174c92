import { flagAt } from "@/lib/kube/fields";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const gcp: ProviderProfile = {
  name: "GCP",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^GCP/,
  // A GCPCluster or a GCPMachine has no conditions, so its errors reach only Events.
  patterns: { failureEventReason: /^GCP\w+Reconcile$/ },
  // It does nothing about a GKE cluster or node pool that is itself in an error state.
  retries: /Failed$/,

  keepFields: ["scaling.enableAutoscaling"],
  isAutoscaled: (pool) =>
    pool.kind === "GCPManagedMachinePool" && flagAt(pool, "spec.scaling.enableAutoscaling") !== false,
};
