import type { z } from "zod";
import type { Paging } from "@/lib/api/paging";
import type { OwnTroubles, SourceProfile } from "@/lib/api/views";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import type { UpgradeHistory } from "@/lib/upgrades/history";
import type { HistoryMarks } from "@/lib/views/history-marks";
import type { ScheduledWindow } from "@/lib/views/maintenance";
import type { SilenceMap } from "@/lib/views/silences";
import type { Scope } from "@/server/auth/scope/scope";
import type { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Display } from "@/server/fleet/display";

/** What a query is computed from. For a tenant, the sources, silences and the diagnosis's lists are filtered already. */
export interface FleetState {
  diagnosis: DiagnosisResults;
  sources: readonly SourceProfile[];
  silences: SilenceMap;
  /** Not filtered: read it through `history-marks.ts`. */
  marks: HistoryMarks;
  /** Not filtered for a tenant. */
  windows: readonly ScheduledWindow[];
  troubles: OwnTroubles;
  display: Display;
  upgradeHistory: UpgradeHistory;
  scope: Scope;
  /** The time by which a management cluster is judged. */
  timeIn: (managementCluster: string) => number;
  /** Whether the caller may silence this finding, or lift its silence. */
  maySilence: (findingId: string) => boolean;
}

/** A public `GET` route. It takes the query's `input`, and also `limit` and `cursor` if `result` has a `nextCursor`. */
export interface Route<Answer> {
  path: `/api/v1/${string}`;
  operationId: string;
  summary: string;
  /** The route answers with those fields of the query's result that this schema names. */
  result: z.ZodObject & z.ZodType<Answer>;
  /** The detail of a 503 that replaces an empty result while a source is loading, lest a script take it for all clear. */
  notReady?: string;
  /** The 404 for a result of null: its line in the OpenAPI document, and its detail. */
  notFound?: { summary: string; detail: string };
}

export type Values<Shape extends z.ZodRawShape> = keyof Shape extends never ? unknown : z.infer<z.ZodObject<Shape>>;

export interface Query<Input, Result, View, Answer = object> {
  compute(this: void, fleet: FleetState, input: Input): Result;
  /**
   * Removes from a result what a tenant may not see. Write "prefiltered" only if `compute` reads nothing but what
   * `FleetState` has filtered: `diagnosis.reader()`, for one, sees every namespace.
   */
  scope: "prefiltered" | ((result: NoInfer<Result>, filter: ScopeFilter, input: Input) => NoInfer<Result>);
  /** Cuts a result down to what a page shows. Without it, the page gets all of it. */
  toView?(this: void, result: NoInfer<Result>, input: Input): View;
  route?: Route<Answer>;
}

/** `input` is what every caller may give. `viewInput` is what a page gives besides, such as the rows that it wants. */
export const defineQuery = <
  Input extends z.ZodRawShape,
  Result extends NoInfer<Answer> | null,
  ViewInput extends z.ZodRawShape = Record<never, never>,
  View = Result,
  Answer = object,
>(
  query: { input: Input; viewInput?: ViewInput } & Query<
    Values<Input> & Partial<Values<ViewInput>> & Paging,
    Result,
    View,
    Answer
  >,
) => query;
