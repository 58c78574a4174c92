import type { RecordedChange } from "@/lib/diagnosis/replay";
import { keyOf } from "@/lib/kube/identity";

/** With this many changes waiting, the disk is not keeping up. */
export const MAX_UNMERGED = 10_000;

/**
 * Changes that wait to be written. A watch cannot be paused, so past a limit only each object's latest change is
 * kept, as in client-go's work queue. Memory then grows with the fleet, and not with the time that the disk takes.
 */
export class Backlog {
  private changes: RecordedChange[] = [];
  /** By object, its place in `changes`. Only for those past the limit. */
  private readonly places = new Map<string, number>();
  private wake?: () => void;
  private isClosed = false;

  add(change: RecordedChange): void {
    this.wake?.();
    if (this.changes.length < MAX_UNMERGED || !("object" in change)) return void this.changes.push(change);
    const key = `${change.managementCluster} ${keyOf(change.object)}`;
    const place = this.places.get(key) ?? this.changes.length;
    this.places.set(key, place);
    // It takes the earlier change's place and time, and so stays before any bookmark that reports its kind as listed.
    this.changes[place] = { ...change, at: this.changes[place]?.at ?? change.at };
  }

  close(): void {
    this.isClosed = true;
    this.wake?.();
  }

  /** Each batch is all that came since the one before. Ends once it is closed and empty. */
  async *batches(): AsyncIterable<RecordedChange[]> {
    while (!this.isClosed || this.changes.length > 0) {
      if (this.changes.length === 0) {
        await new Promise<void>((resolve) => (this.wake = resolve));
        continue;
      }
      const batch = this.changes;
      this.changes = [];
      this.places.clear();
      yield batch;
    }
  }
}
