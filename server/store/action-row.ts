import type { Action } from "@/lib/api/actions";
import { homeOf } from "@/lib/capi/tenancy";
import type { Tables } from "./tables";

type Row = Tables["actions"];
type Content = Pick<Action, "guards" | "acknowledged" | "steps">;

export function toRow(action: Action): Omit<Row, "alive_until" | "finding_ids" | "follow_until"> {
  const { id, at, actor, reason, remedy, object, result, guards, acknowledged, steps } = action;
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
    content: JSON.stringify({ guards, acknowledged, steps } satisfies Content),
    search_text: [object, actor, reason].join("\n").toLowerCase(),
    outcome: action.outcome ?? null,
    outcome_at: action.outcomeAt ?? null,
  };
}

export function toAction(row: Row): Action {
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
