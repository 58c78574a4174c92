import type { SILENCE_LABELS } from "@/lib/api/vocabulary";
import type { StoredAction } from "@/server/store/action-row";
import { bareRecord } from "@/server/store/audited-change";
import type { StoredSilence } from "@/server/store/silences";

export interface SilenceChange {
  what: keyof typeof SILENCE_LABELS;
  actor: string;
  reason: string;
  /** The start of the record's detail, such as "Lifted early". The finding's summary follows it. */
  lead: string;
}

/** The audit log's record of a silence that begins or ends. */
export function silenceRecord(
  { silence, inMemory }: StoredSilence,
  { what, actor, reason, lead }: SilenceChange,
): StoredAction {
  const { managementCluster, object, cluster, clusterIds, summary } = silence;
  return bareRecord({
    actor,
    reason,
    remedy: what,
    managementCluster,
    object,
    cluster,
    clusterIds,
    inMemory,
    detail: `${lead}: ${summary}`,
    lead,
  });
}
