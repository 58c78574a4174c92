import type { Change } from "@/lib/api/changes";
import { clusterIdOf } from "@/lib/api/cluster-id";
import { ChangeTracker } from "@/lib/history/changes/change-tracker";
import { observationOfChange } from "@/lib/history/observation";
import { parseDisplayName } from "@/lib/kube/identity";
import { memoize } from "@/lib/kube/memoize";
import { Observations } from "@/server/features/history/tables/observations";
import type { Context } from "@/server/features/operation";
import type { ObjectChange } from "@/server/fleet/fleet";
import { SerialQueue } from "@/server/fleet/scheduler";
import { BATCH } from "@/server/store/table";

/** While the database is down, changes beyond these are lost instead of filling the memory. */
const MOST_WAITING = 50_000;

export async function storeChanges({ store }: Context, changes: readonly Change[]): Promise<void> {
  await store.table(Observations).add(
    changes.map((change) => {
      const { managementCluster, object, cluster = `${parseDisplayName(object)?.namespace}/` } = change;
      return { ...observationOfChange(change), place: clusterIdOf(managementCluster, cluster) };
    }),
  );
}

/** Stores each change to a spec. One that is made while Refloat is down is not seen. */
export class ChangeRecorder {
  private readonly trackerOf = memoize((managementCluster: string) => new ChangeTracker(managementCluster));
  private readonly waiting: Change[] = [];
  private readonly queue = new SerialQueue();

  constructor(private readonly context: Context) {}

  note({ cache, before, after, untrimmed }: ObjectChange): void {
    const now = this.context.fleet.diagnosis.timeIn(cache.name, Date.now());
    const tracker = this.trackerOf(cache.name);
    const changes = after ? tracker.put(after, untrimmed, now) : before ? tracker.remove(before, now) : [];
    if (this.waiting.length < MOST_WAITING) this.waiting.push(...changes);
  }

  flush(): Promise<void> {
    return this.queue.take(async () => {
      while (this.waiting.length > 0) {
        const batch = this.waiting.slice(0, BATCH);
        await storeChanges(this.context, batch);
        this.waiting.splice(0, batch.length);
      }
    });
  }
}
