import type { Logger } from "pino";
import { compareText } from "@/lib/api/words";
import { FormerIds, type FormerId } from "@/lib/diagnosis/former-ids";
import { clocksOf } from "@/lib/diagnosis/memory";
import { isFullyRead } from "@/lib/kube/sync-status";
import { seconds } from "@/lib/kube/time";
import { Jobs, whenSettled } from "@/server/fleet/background";
import type { Fleet } from "@/server/fleet/fleet";
import { inBatches } from "@/server/store/batches";
import type { StoredClocks } from "@/server/store/clocks";
import { warnOf } from "@/server/store/outage";
import type { Store } from "@/server/store/store";

const SAVE_INTERVAL = seconds(5);

/** Gives the diagnosis what the last process saw, and stores what this one sees, so that a restart resets no clock. */
export class ClockKeeper {
  /** Stored clocks whose unit has not been evaluated yet. */
  private readonly stored = new Map<string, StoredClocks>();
  /** The management cluster of each unit that was evaluated since it was last stored. */
  private readonly evaluated = new Map<string, string>();
  private readonly saved = new Map<string, string>();
  private readonly claims = new Set<Required<FormerId>>();

  constructor(
    private readonly fleet: Fleet,
    private readonly store: Pick<Store, "clocks" | "formerIds">,
  ) {}

  /** Call it before the fleet starts. */
  async load(): Promise<void> {
    const { fleet, store } = this;
    // Read before the clocks, so that the stored time is never later than the clocks that it describes.
    const watchedAt = await store.clocks.watchedAt();
    for (const clocks of await store.clocks.all()) {
      if (!this.isLive(clocks.managementCluster)) continue;
      this.stored.set(clocks.unit, clocks);
      this.saved.set(clocks.unit, clocksOf(clocks.memory));
    }
    fleet.diagnosis.restored = {
      memoryOf: (unit) => this.stored.get(unit)?.memory,
      unitsIn: (name) => [...this.stored.values()].flatMap((it) => (it.managementCluster === name ? it.unit : [])),
      watchedAt: (name) => (this.isLive(name) ? watchedAt.get(name) : undefined),
      formerIds: new FormerIds(await store.formerIds.all(), (claim) => this.claims.add(claim)),
    };
    fleet.diagnosis.onEvaluated = (unit, managementCluster) => {
      this.stored.delete(unit);
      if (this.isLive(managementCluster)) this.evaluated.set(unit, managementCluster);
    };
  }

  /** Call it only between two rounds of the diagnosis. */
  async save(now: number): Promise<void> {
    const { fleet, store } = this;
    const watched = fleet.caches
      .filter(
        ({ name, syncStatus }) =>
          this.isLive(name) && syncStatus.state === "connected" && fleet.diagnosis.hasDiagnosed(name),
      )
      .map(({ name, syncStatus }) => ({ name, isWhole: isFullyRead(syncStatus) }));
    // A unit that has not been evaluated by now was deleted while Refloat was down.
    for (const { unit, managementCluster } of this.stored.values()) {
      if (!watched.some(({ name, isWhole }) => isWhole && name === managementCluster)) continue;
      this.stored.delete(unit);
      this.evaluated.set(unit, managementCluster);
    }

    const changed: StoredClocks[] = [];
    for (const [unit, managementCluster] of this.evaluated) {
      const memory = fleet.diagnosis.memoryOf(unit);
      if (clocksOf(memory) === (this.saved.get(unit) ?? "")) this.evaluated.delete(unit);
      else changed.push({ unit, managementCluster, memory });
    }
    changed.sort((a, b) => compareText(a.unit, b.unit));
    for (const claim of this.claims) await store.formerIds.claim(claim).then(() => this.claims.delete(claim));
    await inBatches(changed, async (batch) => {
      await store.clocks.save(batch);
      for (const { unit, memory } of batch) {
        if (memory) this.saved.set(unit, clocksOf(memory));
        else this.saved.delete(unit);
      }
    });
    for (const { name } of watched) await store.clocks.markWatched(name, fleet.diagnosis.timeIn(name, now));
  }

  private isLive(managementCluster: string): boolean {
    return this.fleet.isInMemory(managementCluster) === false;
  }
}

/** Returns its own clean-up, which stores the clocks a last time. */
export async function keepClocks(fleet: Fleet, store: Store, log: Logger): Promise<() => Promise<void>> {
  const keeper = new ClockKeeper(fleet, store);
  await keeper.load();
  const jobs = new Jobs();
  const warn = warnOf(log, "The faults' clocks could not be stored");
  const look = whenSettled(fleet, () => jobs.start(keeper, () => keeper.save(Date.now()), warn));
  const timer = setInterval(look.request, SAVE_INTERVAL);
  return async () => {
    clearInterval(timer);
    await jobs.finish();
    look.request();
    look.stop();
    await jobs.finish();
  };
}
