import type { ClustersQuery, ClustersResult } from "@/lib/api/clusters";
import type { ControllerLog, ControllerLogQuery } from "@/lib/api/controller-log";
import type { FindingsQuery, FindingsResult } from "@/lib/api/findings";
import type { MoveReadiness, MovesQuery, MovesResult, ReadinessRequest } from "@/lib/api/moves";
import type { ProvidersQuery, ProvidersResult } from "@/lib/api/providers";
import type { RolloutsQuery, RolloutsResult } from "@/lib/api/rollouts";
import type { ViewOf, ViewRequest } from "@/lib/api/views";
import { renderView } from "@/lib/views";
import { queryClusters } from "@/lib/views/clusters";
import { listFindings, queryFindings } from "@/lib/views/findings";
import { readinessOf } from "@/lib/views/move-readiness";
import { queryMoves } from "@/lib/views/moves";
import { page } from "@/lib/views/paging";
import { queryProviders } from "@/lib/views/providers";
import { queryRollouts } from "@/lib/views/rollouts";
import type { SilenceMap } from "@/lib/views/silences";
import { noSuchFinding } from "@/server/fleet/controller-logs";
import type { Fleet } from "@/server/fleet/fleet";
import type { FleetReader } from "@/server/fleet/fleet-reader";
import type { ImpersonatedUser } from "@/server/sources/impersonated-user";
import { withoutProvider } from "./controller-log";
import { ScopeFilter } from "./scope-filter";
import { mayCheckMove, scopeMoves, scopeReadiness } from "./moves";
import type { Scope } from "./scope";
import { ScopedDiagnosis } from "./scoped-diagnosis";
import { scopeSilenceMarks } from "./silences";
import { scopeView, type Render } from "./views";

const MAX_CACHED_VIEWS = 200;

/** The fleet as one scope sees it, shared by all who have that scope. */
export class ScopedFleet implements FleetReader {
  private readonly filter: ScopeFilter;
  private readonly diagnosis: ScopedDiagnosis;
  private readonly views = new Map<string, unknown>();

  constructor(
    private readonly fleet: Fleet,
    private readonly scope: Scope,
  ) {
    this.filter = new ScopeFilter(scope, fleet.sources);
    this.diagnosis = new ScopedDiagnosis(fleet.diagnosis, this.filter);
  }

  isReady(): boolean {
    return this.fleet.sources.every(({ name }) => !this.scope.knows(name) || this.diagnosis.hasJudged(name));
  }

  findings(query: FindingsQuery): FindingsResult {
    return queryFindings(listFindings(this.diagnosis, this.silences(), query.state), query);
  }

  clusters(query: ClustersQuery): ClustersResult {
    return queryClusters(this.diagnosis.clusters(), query);
  }

  rollouts(query: RolloutsQuery): RolloutsResult {
    return queryRollouts(this.diagnosis.rollouts(), query);
  }

  moves(query: MovesQuery): MovesResult {
    const { moves } = queryMoves(this.diagnosis, { namespace: query.namespace });
    const { rows, ...rest } = page(scopeMoves(this.scope, moves, query), query);
    return { moves: rows, ...rest };
  }

  moveReadiness(request: ReadinessRequest): MoveReadiness | undefined {
    const readiness = mayCheckMove(this.scope, request) ? readinessOf(this.diagnosis, request) : undefined;
    if (!readiness) return undefined;
    const moves = readiness.moves.filter((object) => this.scope.seesObject(request.managementCluster, object));
    return { ...scopeReadiness(this.filter, readiness), moves };
  }

  providers(query: ProvidersQuery): ProvidersResult {
    const whole = this.fleet.sources.filter(({ name }) => this.scope.seesAllOf(name));
    const { managementClusters, ...rest } = queryProviders(this.diagnosis, whole, query);
    return { managementClusters, ...rest };
  }

  async controllerLog(query: ControllerLogQuery, as?: ImpersonatedUser): Promise<ControllerLog> {
    if (!this.scope.sees(query.managementCluster, query.namespace)) throw noSuchFinding();
    const log = await this.fleet.controllerLog(query, as);
    return this.scope.seesAllOf(query.managementCluster) ? log : withoutProvider(log);
  }

  view<Request extends ViewRequest>(request: Request): ViewOf<Request> {
    const key = JSON.stringify(request);
    if (!this.views.has(key)) {
      if (this.views.size >= MAX_CACHED_VIEWS) this.views.clear();
      this.views.set(key, scopeView(this.filter, this.render, request));
    }
    return this.views.get(key) as ViewOf<Request>;
  }

  subscribe(listener: () => void): () => void {
    return this.fleet.subscribe(listener);
  }

  forgetViews(): void {
    this.views.clear();
  }

  private readonly render: Render = (request, lists = (name) => this.scope.knows(name)) => {
    const profiles = this.fleet.profiles.filter(({ name }) => lists(name));
    return renderView(this.diagnosis, profiles, request, this.silences(), this.fleet.troubles) as ViewOf<
      typeof request
    >;
  };

  private silences(): SilenceMap {
    return scopeSilenceMarks(this.filter, this.fleet.silences);
  }
}
