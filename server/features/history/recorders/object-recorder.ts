import { clusterIndexKeyOf, clusterOfIndexKey, type ObjectCache } from "@/lib/capi/cache/object-cache";
import { changeOf, warningOf, type TimelineUpdate } from "@/lib/history/objects";
import type { Observation } from "@/lib/history/observation";
import { isEvent, readEvent } from "@/lib/kube/events";
import { objectKey } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { HistoryContext } from "@/server/features/history/context";
import { Observations, type PlacedObservation } from "@/server/features/history/tables/observations";
import type { ObjectChange } from "@/server/fleet/fleet";
import { BATCH, inBatches } from "@/server/store/table";

/** While the database is down, changes beyond these are lost instead of filling the memory. */
const MOST_WAITING = 50_000;

type Noted = Omit<ObjectChange, "untrimmed"> & {
  at: number;
  /** What an Event is about, which may be deleted before the Event is stored. */
  subject?: KubeObject;
};
/** What one version of an object hands on to the next. */
interface Told {
  /** Conditions whose first time is on record, so that a message that keeps changing costs no further row. */
  series: (string | undefined)[];
  abnormal: TimelineUpdate["abnormal"];
}

/** Stores what is lost when an object changes or an Event expires. At startup there is nothing to store yet. */
export class ObjectRecorder {
  private waiting: Noted[] = [];
  private lost = 0;
  private readonly told = new WeakMap<KubeObject, Told>();

  constructor(private readonly context: HistoryContext) {}

  /** Runs for every change in the fleet, so it only takes note. */
  note({ cache, before, after }: ObjectChange): void {
    const isFirstList = !before && cache.syncStatus.state === "connecting";
    if (isFirstList && !(after && isEvent(after))) return;
    const event = after && isEvent(after) ? readEvent(after) : undefined;
    const subject = event && cache.get(objectKey(event.about));
    if (this.waiting.length < MOST_WAITING) this.waiting.push({ cache, before, after, subject, at: Date.now() });
    else this.lost++;
  }

  async flush(): Promise<void> {
    const { store, log } = this.context;
    // An Event can be placed only once its subject has been listed.
    const isEarly = ({ cache }: Noted) => cache.syncStatus.state === "connecting";
    const due = this.waiting.filter((change) => !isEarly(change));
    this.waiting = this.waiting.filter(isEarly);
    let done = 0;
    try {
      await inBatches(due, async (changes) => {
        const told = new Map<KubeObject, Told>();
        const observations = changes.flatMap((change) => this.observe(change, told));
        await inBatches(observations, (batch) => store.table(Observations).add(batch));
        for (const [object, conditions] of told) this.told.set(object, conditions);
        done += BATCH;
      });
    } finally {
      this.waiting = [...due.slice(done), ...this.waiting].slice(0, MOST_WAITING);
    }
    if (this.lost > 0) log.warn({ changes: this.lost }, "The timeline misses changes that could not be stored in time");
    this.lost = 0;
  }

  private observe({ cache, before, after, subject, at }: Noted, told: Map<KubeObject, Told>): PlacedObservation[] {
    const object = after ?? before;
    if (!object) return [];
    if (isEvent(object)) {
      const event = readEvent(object);
      return event ? this.place(cache, subject ?? cache.get(objectKey(event.about)), warningOf(event)) : [];
    }
    const known = before && (told.get(before) ?? this.told.get(before));
    const now = this.context.fleet.diagnosis.timeIn(cache.name, at);
    const { news, forgotten, retimed, abnormal } = changeOf(before, after, now, known?.abnormal);
    const firsts = retimed.filter(({ series }) => !known?.series.includes(series?.name));
    const series = [...(known?.series ?? []), ...firsts.map((first) => first.series?.name)];
    if (after && series.length + abnormal.length > 0) told.set(after, { series, abnormal });
    return this.place(cache, object, [...firsts, ...forgotten, ...news]);
  }

  private place(cache: ObjectCache, subject: KubeObject | undefined, seen: Observation[]): PlacedObservation[] {
    const { retention } = this.context;
    const cluster = subject && clusterOfIndexKey(clusterIndexKeyOf(subject) ?? "");
    if (!cluster) return [];
    const place = { managementCluster: cache.name, ...cluster };
    return seen.filter(({ at }) => at >= Date.now() - retention).map((observation) => ({ ...observation, place }));
  }
}
