import type { MAINTENANCE_LABELS } from "@/lib/api/vocabulary";
import { windowObject } from "@/server/auth/scope/maintenance";
import type { StoredAction } from "@/server/store/action-row";
import { bareRecord } from "@/server/store/audited-change";
import type { StoredWindow } from "@/server/store/maintenance";

export interface WindowChange {
  what: keyof typeof MAINTENANCE_LABELS;
  actor: string;
  reason: string;
  /** The start of each record's detail, such as "Ended early". */
  lead: string;
}

/** One for each management cluster, because that decides who may read a record. None names another. */
export function windowRecords(
  { window, inMemory }: StoredWindow,
  { what, actor, reason, lead }: WindowChange,
): StoredAction[] {
  const { labelSelector, namespace, severity, startsAt, endsAt } = window;
  const clusters = `${labelSelector ? `clusters with ${labelSelector}` : "all clusters"}${namespace ? ` in ${namespace}` : ""}`;
  return window.managementClusters.map((managementCluster) =>
    bareRecord({
      actor,
      reason,
      remedy: what,
      managementCluster,
      object: windowObject(window),
      inMemory: inMemory.includes(managementCluster),
      mentions: {},
      detail: `${lead}: maintenance of ${clusters} from ${startsAt} to ${endsAt}, silencing findings up to ${severity}`,
    }),
  );
}
