import type { Action } from "@/lib/api/actions";
import type { ClusterId } from "@/lib/api/clusters";
import { homeOf } from "@/lib/capi/tenancy";
import type { PlanMentions } from "@/lib/remedies/plan";
import type { Baseline } from "@/lib/remedies/remedy";
import type { Tables } from "./tables";

type Row = Tables["actions"];
type Content = Pick<
  StoredAction,
  | "guards"
  | "acknowledged"
  | "acknowledgements"
  | "findings"
  | "steps"
  | "progress"
  | "mentions"
  | "lead"
  | "baseline"
  | "clusterIds"
  | "group"
>;

/** An audit record, with what it takes to word it for a tenant and to follow it up. The API shows none of these fields. */
export interface StoredAction extends Action {
  /** Absent in a record that an older release stored. */
  mentions?: PlanMentions["guards"];
  /** Set if `detail` goes on to quote the failed guards or a silenced finding: the words before that quotation. */
  lead?: string;
  baseline?: Baseline;
  /** For a silence: the clusters that its finding held up, on whose timelines it belongs. */
  clusterIds?: ClusterId[];
}

export const publicAction = ({
  mentions: _mentions,
  lead: _lead,
  baseline: _baseline,
  clusterIds: _clusterIds,
  ...action
}: StoredAction): Action => action;

export function toRow(action: StoredAction): Omit<Row, "alive_until" | "finding_ids" | "follow_until"> {
  const { id, at, actor, reason, remedy, object, result } = action;
  const { guards, acknowledged, acknowledgements, findings, steps, progress, mentions, lead, baseline } = action;
  const content: Content = {
    guards,
    acknowledged,
    acknowledgements,
    findings,
    steps,
    progress,
    mentions,
    lead,
    baseline,
    clusterIds: action.clusterIds,
    group: action.group,
  };
  return {
    id,
    at,
    actor,
    reason,
    remedy,
    object,
    result,
    detail: action.detail,
    management_cluster: action.managementCluster,
    home: homeOf(object),
    cluster: action.cluster ?? null,
    in_memory: Number(action.inMemory),
    content: JSON.stringify(content),
    search_text: [object, actor, reason].join("\n").toLowerCase(),
    outcome: action.outcome ?? null,
    outcome_at: action.outcomeAt ?? null,
  };
}

export function toAction(row: Row): StoredAction {
  const { id, at, actor, reason, remedy, object, result, detail } = row;
  return {
    id,
    at,
    actor,
    reason,
    remedy,
    managementCluster: row.management_cluster,
    object,
    cluster: row.cluster ?? undefined,
    inMemory: row.in_memory === 1,
    result,
    detail,
    outcome: row.outcome ?? undefined,
    outcomeAt: row.outcome_at ?? undefined,
    ...(JSON.parse(row.content) as Content),
  };
}
