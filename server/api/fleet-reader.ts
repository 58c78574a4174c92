import type { Finding } from "@/lib/api/findings";
import { derived } from "@/lib/kube/memoize";
import { pick } from "@/lib/kube/pick";
import type { SilenceMap } from "@/lib/silences/silences";
import { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { ScopedDiagnosis } from "@/server/auth/scope/scoped-diagnosis";
import {
  QUERIES,
  type InputOf,
  type QueryName,
  type ResultOf,
  type ViewOf,
  type ViewRequest,
} from "@/server/features/queries";
import type { FleetState } from "@/server/features/query";
import { scopeSilenceMarks } from "@/server/features/silences/scope";
import type { Fleet } from "@/server/fleet/fleet";

const EVERYTHING = new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: ["*"] }]);
const MAX_READERS = 500;
const MAX_CACHED_VIEWS = { everything: 2000, tenant: 200 };

const byId = derived((findings: readonly Finding[]) => new Map(findings.map((finding) => [finding.id, finding])));

/** Runs queries on the fleet as one scope sees it. Results are shared between callers: never change one. */
export class FleetReader {
  /** Absent for a scope that sees everything. */
  private readonly filter?: ScopeFilter;
  private readonly diagnosis: FleetState["diagnosis"];
  private readonly views = new Map<string, unknown>();
  private viewsRevision?: number;
  private readonly inScope = derived((silences: SilenceMap) =>
    this.filter ? scopeSilenceMarks(this.filter, silences) : silences,
  );

  constructor(
    private readonly fleet: Fleet,
    private readonly scope = EVERYTHING,
  ) {
    this.filter = scope.seesEverything ? undefined : new ScopeFilter(scope, fleet.sources);
    this.diagnosis = this.filter ? new ScopedDiagnosis(fleet.diagnosis, this.filter) : fleet.diagnosis;
  }

  /** True once every source in scope has synced or failed once. */
  isReady(): boolean {
    return this.fleet.sources.every(({ name }) => !this.scope.knows(name) || this.diagnosis.hasDiagnosed(name));
  }

  /** Waits for what a query reads on demand, so that `get` has it. */
  async prepare<Name extends QueryName>(name: Name, input: InputOf<Name>): Promise<void> {
    await QUERIES[name].prepare?.(this.state(), input);
  }

  get<Name extends QueryName>(name: Name, input: InputOf<Name>): ResultOf<Name> {
    const { filter } = this;
    const query = QUERIES[name];
    const result = query.compute(this.state(), input);
    return (filter && query.scope !== "prefiltered" ? query.scope(result, filter, input) : result) as ResultOf<Name>;
  }

  /** A query's view, which is computed once per change of the fleet, however many ask. */
  view<Request extends ViewRequest>(request: Request): ViewOf<Request> {
    if (this.viewsRevision !== this.fleet.revision) this.views.clear();
    this.viewsRevision = this.fleet.revision;
    const key = JSON.stringify(request);
    if (!this.views.has(key)) {
      if (this.views.size >= MAX_CACHED_VIEWS[this.filter ? "tenant" : "everything"]) this.views.clear();
      const { toView = (result) => result } = QUERIES[request.view];
      this.views.set(key, toView(this.get<QueryName>(request.view, request), request));
    }
    return this.views.get(key) as ViewOf<Request>;
  }

  /** Calls back after each batch of changes, which may or may not touch a given view. Returns its own clean-up. */
  subscribe(listener: () => void): () => void {
    return this.fleet.subscribe(listener);
  }

  private state(): FleetState {
    const { fleet, diagnosis, scope } = this;
    return {
      diagnosis,
      scope,
      ...pick(fleet, "records", "troubles", "display", "inspections", "customRules"),
      sources: fleet.profiles.filter(({ name }) => scope.knows(name)),
      silences: this.inScope(fleet.records.silenceOfFinding),
      maySilence: (findingId) => this.maySilence(findingId),
      timeIn: (name) => fleet.diagnosis.timeIn(name, Date.now()),
      skippedFilesOf: (name) => fleet.sourceNamed(name)?.skippedFiles,
    };
  }

  /** Goes by the whole finding, as the refusal does: a tenant may be shown it in another place than that of its cause. */
  private maySilence(findingId: string): boolean {
    const cause =
      this.fleet.records.silenceOfFinding.get(findingId) ?? byId(this.fleet.diagnosis.findings()).get(findingId);
    return cause !== undefined && this.scope.operates(cause.managementCluster, cause.object);
  }
}

/** Callers with the same rights share a reader and its views. Tokens can have any rights, so the readers are limited. */
export function fleetReaders(fleet: Fleet): (scope: Scope) => FleetReader {
  const readers = new Map<string, FleetReader>();
  return (scope) => {
    if (readers.size >= MAX_READERS && !readers.has(scope.key)) readers.clear();
    const reader = readers.get(scope.key) ?? new FleetReader(fleet, scope);
    readers.set(scope.key, reader);
    return reader;
  };
}
