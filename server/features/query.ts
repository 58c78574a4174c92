import type { z } from "zod";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { Paging } from "@/lib/api/filters";
import type { ClusterSelection, ReadinessResult } from "@/lib/api/rollouts";
import type { OwnTroubles, SourceProfile } from "@/lib/api/views";
import { CLUSTER } from "@/lib/capi/names";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { sameKind } from "@/lib/kube/identity";
import { derived } from "@/lib/kube/memoize";
import type { KindSyncStatus } from "@/lib/kube/sync-status";
import { selectClusters } from "@/lib/lists/labels";
import { matches } from "@/lib/lists/paging";
import type { CustomRule } from "@/lib/rules/custom/definition";
import type { SilenceMap } from "@/lib/silences/silences";
import type { Scope } from "@/server/auth/scope/scope";
import type { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Display } from "@/server/fleet/display";
import type { Inspections } from "@/server/fleet/inspections";
import type { Records } from "@/server/fleet/records";
import { syncStatusView } from "@/server/fleet/sync-view";
import type { SkippedFile } from "@/server/sources/source";

/** What a query is computed from. For a tenant, the sources, silences and the diagnosis's lists are filtered already. */
export interface FleetState {
  diagnosis: DiagnosisResults;
  sources: readonly SourceProfile[];
  /** Not filtered for a tenant. */
  skippedFilesOf: (managementCluster: string) => readonly SkippedFile[] | undefined;
  customRules: readonly CustomRule[];
  silences: SilenceMap;
  /** Not filtered for a tenant. */
  records: Pick<Records, "windows" | "incidents" | "rolloutChanges" | "upgradeHistory">;
  /** Not filtered for a tenant: ask only about clusters that `diagnosis` lists. */
  inspections: Inspections;
  troubles: OwnTroubles;
  display: Display;
  scope: Scope;
  /** The time by which a management cluster is judged. */
  timeIn: (managementCluster: string) => number;
  /** Whether the caller may silence this finding, or lift its silence. */
  maySilence: (findingId: string) => boolean;
}

/** A public `GET` route. It takes the query's `input`, and also `limit` and `cursor` if `result` has a `nextCursor`. */
interface Route<Answer, Path, Schema> {
  path: Path;
  operationId: string;
  summary: string;
  /** The route answers with those fields of the query's result that this schema names. */
  result: Schema & z.ZodType<Answer>;
  /** The detail of a 503 that replaces an empty result while a source is loading, lest a script take it for all clear. */
  notReady?: string;
  /** The 404 for a result of null: its line in the OpenAPI document, and its detail. */
  notFound?: { summary: string; detail: string };
}

export type Values<Shape extends z.ZodRawShape> = keyof Shape extends never ? unknown : z.infer<z.ZodObject<Shape>>;

export interface Query<Input, Result, View, Answer = object, Path = `/api/v1/${string}`, Schema = z.ZodObject> {
  compute(this: void, fleet: FleetState, input: Input): Result;
  /** Waits for what `compute` reads on demand. A route awaits it. A page does not, and gets the view again. */
  prepare?(this: void, fleet: FleetState, input: Input): Promise<void>;
  /**
   * Removes from a result what a tenant may not see. Write "prefiltered" only if `compute` reads nothing but what
   * `FleetState` has filtered: `diagnosis.reader()`, for one, sees every namespace.
   */
  scope: "prefiltered" | ((result: NoInfer<Result>, filter: ScopeFilter, input: Input) => NoInfer<Result>);
  /** Cuts a result down to what a page shows. Without it, the page gets all of it. */
  toView?(this: void, result: NoInfer<Result>, input: Input): View;
  route?: Route<Answer, Path, Schema>;
}

/** `input` is what every caller may give. `viewInput` is what a page gives besides, such as the rows that it wants. */
export const defineQuery = <
  Input extends z.ZodRawShape,
  Result extends NoInfer<Answer> | null,
  ViewInput extends z.ZodRawShape = Record<never, never>,
  View = Result,
  Answer = object,
  Path extends `/api/v1/${string}` = never,
  Schema extends z.ZodObject = never,
>(
  query: { input: Input; viewInput?: ViewInput } & Query<
    Values<Input> & Partial<Values<ViewInput>> & Paging,
    Result,
    View,
    Answer,
    Path,
    Schema
  >,
) => query;

export const select = ({ diagnosis }: FleetState, selection: ClusterSelection): readonly ClusterSummary[] =>
  selectClusters(diagnosis.clusters(), selection);

const unlistedClustersIn = derived((kinds: readonly KindSyncStatus[]) =>
  kinds.filter((kind) => sameKind(kind, CLUSTER) && kind.state !== "listed"),
);

/** The management clusters whose list of Clusters may be incomplete where the selection looks. */
export function unreadIn(
  { diagnosis, sources, scope, troubles }: FleetState,
  selection: ClusterSelection,
): ReadinessResult["unread"] {
  const namespace = selection.namespace ?? selection.cluster?.split("/")[0];
  return sources.flatMap(({ name: managementCluster }) => {
    const reader =
      matches({ managementCluster }, selection, "managementCluster") && diagnosis.reader(managementCluster);
    if (!reader) return [];
    if (!diagnosis.hasDiagnosed(managementCluster)) return { managementCluster, problem: "it is still being read" };
    if (troubles.diagnosis) return { managementCluster, problem: "Refloat is behind with its latest changes" };
    const { state, kinds } = reader.syncStatus;
    const isHere = (kind: KindSyncStatus) =>
      kind.namespace === undefined ||
      ((namespace ?? kind.namespace) === kind.namespace && scope.sees(managementCluster, kind.namespace));
    const isUnlisted = unlistedClustersIn(kinds).some(isHere);
    if (state === "connected" && !isUnlisted) return [];
    return { managementCluster, problem: syncStatusView(reader).problem ?? "its Clusters cannot be read" };
  });
}
