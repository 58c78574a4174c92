import { flagAt } from "@/lib/kube/fields";
import { INFRASTRUCTURE_GROUP } from "../names";
import type { ProviderProfile } from "./provider";

export const gcp: ProviderProfile = {
  name: "GCP",
  groups: [INFRASTRUCTURE_GROUP],
  kinds: /^GCP/,
  keepFields: ["scaling.enableAutoscaling"],
  isAutoscaled: (pool) =>
    pool.kind === "GCPManagedMachinePool" && flagAt(pool, "spec.scaling.enableAutoscaling") !== false,
};
