import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Rollout } from "@/lib/api/rollouts";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Unit } from "./unit";

/** What queries may read of a diagnosis. `Diagnosis` answers for the whole fleet, and `ScopedDiagnosis` for a tenant. */
export interface DiagnosisResults {
  hasDiagnosed(managementCluster: string): boolean;
  findings(): Finding[];
  pending(): Finding[];
  findingsOf(id: ClusterId): Finding[];
  pendingOf(id: ClusterId): Finding[];
  clusters(): ClusterSummary[];
  rollouts(): Rollout[];
  /** The rest is not fully filtered for a tenant, so a query that calls one of these must filter its own result. */
  cluster(id: ClusterId): Readonly<Unit> | undefined;
  management(managementCluster: string): Readonly<Unit> | undefined;
  unitsDetecting(rule: string): Readonly<Unit>[];
  reader(managementCluster: string): CacheReader | undefined;
}
