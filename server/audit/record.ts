import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import type { Action } from "@/lib/api/actions";
import type { ClusterId } from "@/lib/api/clusters";
import type { MaintenanceWindow } from "@/lib/api/silences";
import { homeOf } from "@/lib/capi/names";
import { pick } from "@/lib/kube/pick";
import type { PlanMentions } from "@/lib/remedies/plan";
import type { Baseline } from "@/lib/remedies/remedy";
import { instant, type Database, type Tables } from "@/server/store/schema";

type Row = Tables["actions"];

/** The fields of a record that have no column of their own, and are stored together as JSON. */
const CONTENT = [
  "guards",
  "acknowledged",
  "acknowledgements",
  "findings",
  "steps",
  "progress",
  "mentions",
  "lead",
  "baseline",
  "clusterIds",
  "group",
  "until",
  "window",
] as const;

/** An audit record, with what it takes to word it for a tenant and to follow it up. The API shows none of these fields. */
export interface StoredAction extends Action {
  /** Absent in a record that an older release stored. */
  mentions?: PlanMentions["guards"];
  /** Set if `detail` goes on to quote the failed guards or a silenced finding: the words before that quotation. */
  lead?: string;
  baseline?: Baseline;
  /** For a silence: the clusters that its finding held up, on whose timelines it belongs. */
  clusterIds?: ClusterId[];
  /** For a maintenance window, which nothing else keeps once it has ended. Absent if an older release stored it. */
  window?: MaintenanceWindow;
}

export const publicAction = ({
  mentions: _mentions,
  lead: _lead,
  baseline: _baseline,
  clusterIds: _clusterIds,
  window: _window,
  ...action
}: StoredAction): Action => action;

export function toRow(action: StoredAction): Omit<Row, "alive_until" | "finding_ids" | "follow_until"> {
  const { actor, reason, object } = action;
  return {
    ...pick(action, "id", "at", "actor", "reason", "remedy", "object", "result", "detail"),
    management_cluster: action.managementCluster,
    home: homeOf(object),
    cluster: action.cluster ?? null,
    in_memory: Number(action.inMemory),
    content: JSON.stringify(pick(action, ...CONTENT)),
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
    ...(JSON.parse(row.content) as Pick<StoredAction, (typeof CONTENT)[number]>),
  };
}

type Bare = Omit<StoredAction, "id" | "at" | "guards" | "acknowledged" | "steps" | "result">;

/** The audit record of something that Refloat stores itself, such as a silence, and that has no guards or steps. */
export const bareRecord = (fields: Bare): StoredAction => ({
  id: randomUUID(),
  at: new Date().toISOString(),
  guards: [],
  acknowledged: [],
  steps: [],
  result: "written",
  ...fields,
});

/** A running action needs `aliveUntil`: see `AuditLog.giveUpOnSilent`. */
export async function addRecord(db: Database, action: Action, aliveUntil?: number): Promise<void> {
  const alive_until = aliveUntil === undefined ? null : instant(aliveUntil);
  await db
    .insertInto("actions")
    .values({ ...toRow(action), alive_until })
    .execute();
}

/** Makes a change and stores its audit records in one transaction. False if `change` returns no row. */
export function auditedChange(
  db: Database,
  records: StoredAction | readonly StoredAction[],
  change: (db: Database) => Promise<object | undefined>,
): Promise<boolean> {
  return db.transaction().execute(async (transaction) => {
    if (!(await change(transaction))) return false;
    for (const record of [records].flat()) await addRecord(transaction, record);
    return true;
  });
}

export const logAction = (log: Logger, action: StoredAction, message = action.detail): void =>
  log.info({ audit: publicAction(action) }, `Audit: ${message}`);
