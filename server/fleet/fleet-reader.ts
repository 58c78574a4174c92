import type { ClustersQuery, ClustersResult } from "@/lib/api/clusters";
import type { FindingsQuery, FindingsResult } from "@/lib/api/findings";
import type { RolloutsQuery, RolloutsResult } from "@/lib/api/rollouts";
import type { ViewOf, ViewRequest } from "@/lib/api/views";

/** All that pages and routes may ask of the fleet. Results are plain data, shared between callers: never change one. */
export interface FleetReader {
  /** True once every source has synced or failed once. */
  isReady(): boolean;
  findings(query: FindingsQuery): FindingsResult;
  clusters(query: ClustersQuery): ClustersResult;
  rollouts(query: RolloutsQuery): RolloutsResult;
  /** Computed once per change of the fleet, however many ask. */
  view<Request extends ViewRequest>(request: Request): ViewOf<Request>;
  /** Calls back after each batch of changes, which may or may not touch a given view. Returns its own clean-up. */
  subscribe(listener: () => void): () => void;
}
