import { randomUUID } from "node:crypto";
import type { Interval } from "@/lib/history/incidents/intervals";
import { isFullyRead } from "@/lib/kube/sync-status";
import { seconds } from "@/lib/kube/time";
import { WatchSpans, type WatchSpan } from "@/server/features/history/tables/watch-spans";
import type { Context } from "@/server/features/operation";

const SAVE_INTERVAL = seconds(15);
/** After a longer pause, such as a suspended process or a database outage, findings may have come and gone unrecorded. */
const MOST_PAUSE = seconds(30);

/** Stores the times in which every finding of a management cluster was on record. */
export class WatchRecorder {
  private readonly current = new Map<string, WatchSpan & { savedAt: number }>();

  constructor(private readonly context: Context) {}

  /** Call it each time that the findings have been recorded. */
  async record(now: number, saveAll = false): Promise<void> {
    const { fleet, store } = this.context;
    for (const { name, syncStatus } of fleet.caches) {
      const at = fleet.diagnosis.timeIn(name, now);
      const isRead = isFullyRead(syncStatus) && fleet.diagnosis.hasDiagnosed(name);
      const last = this.current.get(name);
      const goesOn = last && isRead && at - last.to <= MOST_PAUSE;
      if (last && !goesOn) {
        await store.table(WatchSpans).save(last);
        this.current.delete(name);
      }
      if (!isRead) continue;
      const span = goesOn
        ? { ...last, to: at }
        : { id: randomUUID(), managementCluster: name, from: at, to: at, savedAt: at };
      this.current.set(name, span);
      if (!saveAll && at - span.savedAt < SAVE_INTERVAL) continue;
      await store.table(WatchSpans).save(span);
      span.savedAt = at;
    }
  }

  /** With what this process has not stored yet. */
  async observed(period: Interval): Promise<WatchSpan[]> {
    const stored = await this.context.store.table(WatchSpans).within(period);
    const now = Date.now();
    // A span that is still being extended reaches the present.
    const ours = [...this.current.values()].map((span) => (now - span.to < MOST_PAUSE ? { ...span, to: now } : span));
    return [...stored, ...ours];
  }
}
