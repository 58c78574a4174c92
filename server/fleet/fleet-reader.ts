import type { ClustersQuery, ClustersResult } from "@/lib/api/clusters";
import type { ControllerLog, ControllerLogQuery } from "@/lib/api/controller-log";
import type { FindingsQuery, FindingsResult } from "@/lib/api/findings";
import type { MoveReadiness, MovesQuery, MovesResult, ReadinessRequest } from "@/lib/api/moves";
import type { ProvidersQuery, ProvidersResult } from "@/lib/api/providers";
import type { RolloutsQuery, RolloutsResult } from "@/lib/api/rollouts";
import type { ViewOf, ViewRequest } from "@/lib/api/views";
import type { ImpersonatedUser } from "@/server/sources/impersonated-user";

/** All that pages and routes may ask of the fleet. Results are plain data, shared between callers: never change one. */
export interface FleetReader {
  /** True once every source has synced or failed once. */
  isReady(): boolean;
  findings(query: FindingsQuery): FindingsResult;
  clusters(query: ClustersQuery): ClustersResult;
  rollouts(query: RolloutsQuery): RolloutsResult;
  moves(query: MovesQuery): MovesResult;
  /** Nothing if the namespace has no cluster, or the target is not another management cluster. */
  moveReadiness(request: ReadinessRequest): MoveReadiness | undefined;
  providers(query: ProvidersQuery): ProvidersResult;
  /** Asks the management cluster. Refuses unless the finding is open and concerns the cluster. */
  controllerLog(query: ControllerLogQuery, as?: ImpersonatedUser): Promise<ControllerLog>;
  /** Computed once per change of the fleet, however many ask. */
  view<Request extends ViewRequest>(request: Request): ViewOf<Request>;
  /** Calls back after each batch of changes, which may or may not touch a given view. Returns its own clean-up. */
  subscribe(listener: () => void): () => void;
}
