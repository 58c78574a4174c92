import type { OwnTroubles, SourceProfile } from "@/lib/api/views";
import type { LogReading } from "@/lib/capi/cache/log-reading";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import { BATCH, Diagnosis, type DiagnosisSettings } from "@/lib/diagnosis/diagnosis";
import { keyOf, objectKey } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { hours, seconds, timestamp } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies/objection";
import { RULES } from "@/lib/rules";
import { NO_UPGRADE_HISTORY, type UpgradeHistory } from "@/lib/upgrades/history";
import { NO_MARKS, type HistoryMarks } from "@/lib/views/history-marks";
import { withMaintenance, type ScheduledWindow } from "@/lib/views/maintenance";
import { NO_SILENCES, type SilenceMap } from "@/lib/views/silences";
import type { Sink, Source } from "@/server/sources/source";
import { ControllerLogs } from "./controller-logs";
import type { Display } from "./display";

/** Diagnosis lets other work run after this many milliseconds. */
const SLICE = 30;
/** Once a change has waited this long, the pages say so and no gate passes. */
const MOST_LAG = seconds(10);

/** `before` is absent for a new object, and `after` for a deleted one. */
export interface ObjectChange {
  cache: ObjectCache;
  before?: KubeObject;
  after?: KubeObject;
  /** `after` as a live source read it. It may hold credentials, so never keep it. */
  untrimmed?: unknown;
}

/** The cache of every source, diagnosed as it changes and as time passes. */
export class Fleet {
  readonly diagnosis: Diagnosis;
  readonly caches: readonly ObjectCache[];
  readonly profiles: SourceProfile[];
  readonly logs: ControllerLogs;
  private readonly listeners = new Set<() => void>();
  private readonly observers = new Set<(change: ObjectChange) => void>();
  /** Goes up with each batch of changes. */
  revision = 0;
  /** The soonest first. */
  windows: readonly ScheduledWindow[] = [];
  private ownSilences = NO_SILENCES;
  private allSilences = { revision: -1, silences: NO_SILENCES };
  marks = NO_MARKS;
  troubles: OwnTroubles = {};
  upgradeHistory = NO_UPGRADE_HISTORY;
  /** When the oldest change came that the present round covers, and the oldest that waits for the next. */
  private inRoundSince?: number;
  private waitingSince?: number;
  private timer?: { firesAt: number; handle: NodeJS.Timeout };
  private isStopped = false;

  constructor(
    readonly sources: readonly Source[],
    readonly settings: Partial<Pick<DiagnosisSettings, "rules" | "overrides" | "patienceOf" | "resolveAfter">> = {},
    readonly display: Display = { labels: [], links: [] },
  ) {
    this.caches = sources.map(({ name }) => new ObjectCache(name));
    this.diagnosis = this.newDiagnosis(this.caches);
    this.logs = new ControllerLogs(this.diagnosis, sources);
    this.profiles = sources.map(({ name, mode, clock }) => ({
      name,
      mode,
      clock: clock && { ...clock, now: timestamp(clock.now) },
    }));
  }

  /** A diagnosis of a fresh reading, not yet run. Its faults have the clocks and ids that they have in this fleet. */
  diagnosisOf(caches: readonly ObjectCache[]): Diagnosis {
    // Logs are not read afresh. Without them, a fault that only a log shows would seem to have cleared.
    for (const cache of caches) cache.setLogs(this.caches.find(({ name }) => name === cache.name)?.logs ?? new Map());
    const diagnosis = this.newDiagnosis(caches);
    diagnosis.restored = {
      memoryOf: (unit) => this.diagnosis.memoryOf(unit),
      watchedAt: (name) => this.diagnosis.unwatchedSince(name) ?? this.diagnosis.timeIn(name, Date.now()),
      formerIds: this.diagnosis.restored?.formerIds,
    };
    return diagnosis;
  }

  private newDiagnosis(caches: readonly ObjectCache[]): Diagnosis {
    const clocks = new Map(this.sources.map(({ name, clock }) => [name, clock?.now]));
    return new Diagnosis(caches, {
      rules: RULES,
      ...this.settings,
      objectionTo,
      kubectlTargetOf: (name) => this.sources.find((source) => source.name === name),
      clockOf: (name) => clocks.get(name),
      isInMemory: (name) => this.isInMemory(name),
    });
  }

  start(): void {
    for (const source of this.sources) source.start(this.sinkFor(source.name));
  }

  /** Takes what a source delivers into its cache. */
  sinkFor(managementCluster: string): Sink {
    const cache = this.caches.find(({ name }) => name === managementCluster);
    if (!cache) throw new Error(`The fleet has no management cluster ${managementCluster}`);
    const changed = (indexKeys: string[]) => this.invalidate(cache, indexKeys);
    const announce = (key: string, after?: KubeObject, untrimmed?: unknown) => {
      for (const observer of this.observers) observer({ cache, before: cache.get(key), after, untrimmed });
    };
    return {
      put(object, untrimmed) {
        announce(keyOf(object), object, untrimmed);
        changed(cache.put(object));
      },
      remove(ref) {
        announce(objectKey(ref));
        changed(cache.remove(ref));
      },
      report: (syncStatus) => changed(cache.setSyncStatus(syncStatus)),
      setLogs: (logs) => this.setLogs(cache, logs),
    };
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer?.handle);
    for (const source of this.sources) source.stop();
  }

  isReady(): boolean {
    return this.sources.every(({ name }) => this.diagnosis.hasDiagnosed(name));
  }

  /** Whether it is a dump or the demo. Undefined if this fleet has no such management cluster. */
  isInMemory(managementCluster: string): boolean | undefined {
    const source = this.sources.find(({ name }) => name === managementCluster);
    return source && source.mode !== "live";
  }

  whenReady(): Promise<void> {
    return this.until(() => this.isReady());
  }

  /** When the oldest change came that is not yet diagnosed. */
  get behindSince(): number | undefined {
    return this.inRoundSince ?? this.waitingSince;
  }

  /** Resolves once every change that has come so far is diagnosed, whatever comes meanwhile. */
  whenCaughtUp(): Promise<void> {
    const askedAt = Date.now();
    return this.until(() => (this.behindSince ?? Infinity) > askedAt);
  }

  /** Asks at once, and then after each batch of changes. */
  until(isMet: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!isMet()) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.subscribe(check);
      check();
    });
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Calls back for every single object, before the cache takes it. Returns its own clean-up. */
  observe(observer: (change: ObjectChange) => void): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  /** With those of the maintenance windows, so that a finding in one is silenced from the moment it opens. */
  get silences(): SilenceMap {
    const { revision, ownSilences, windows, diagnosis } = this;
    if (this.allSilences.revision !== revision)
      this.allSilences = { revision, silences: withMaintenance(ownSilences, windows, diagnosis) };
    return this.allSilences.silences;
  }

  setSilences(silences: SilenceMap): void {
    this.ownSilences = silences;
    this.publish();
  }

  setWindows(windows: readonly ScheduledWindow[]): void {
    this.windows = windows;
    this.publish();
  }

  setMarks(marks: Partial<HistoryMarks>): void {
    this.marks = { ...this.marks, ...marks };
    this.publish();
  }

  setUpgradeHistory(history: UpgradeHistory): void {
    this.upgradeHistory = history;
    this.publish();
  }

  setTrouble(part: keyof OwnTroubles, isTroubled: boolean): void {
    if (isTroubled === (this.troubles[part] !== undefined)) return;
    this.troubles = { ...this.troubles, [part]: isTroubled ? timestamp(Date.now()) : undefined };
    this.publish();
  }

  setLogs(cache: ObjectCache, logs: ReadonlyMap<string, LogReading>): void {
    this.invalidate(cache, cache.setLogs(logs));
  }

  private invalidate(cache: ObjectCache, indexKeys: string[]): void {
    if (indexKeys.length === 0) return;
    this.diagnosis.invalidate(cache.name, indexKeys);
    this.waitingSince ??= Date.now();
    this.runAt(Date.now() + BATCH);
  }

  private runAt(at: number): void {
    const delay = at - Date.now();
    // A timer goes by the monotonic clock. After a laptop's sleep it is not due, although the wall clock says so.
    const firesAt = performance.now() + delay;
    if (this.isStopped || (this.timer && this.timer.firesAt <= firesAt)) return;
    clearTimeout(this.timer?.handle);
    this.timer = { firesAt, handle: setTimeout(() => this.run(), delay) };
  }

  private run(): void {
    this.timer = undefined;
    const pauseAt = performance.now() + SLICE;
    if (this.diagnosis.isConsistent) [this.inRoundSince, this.waitingSince] = [this.waitingSince, undefined];
    this.diagnosis.run(Date.now(), () => performance.now() > pauseAt);
    if (this.diagnosis.isConsistent) this.inRoundSince = undefined;
    // The first round is long on a large fleet, and the pages say of that that it is still being read.
    this.setTrouble("diagnosis", this.isReady() && Date.now() - (this.behindSince ?? Infinity) > MOST_LAG);
    // Capped at an hour, because setTimeout overflows on a delay of more than 24 days.
    this.runAt(this.diagnosis.isSettled ? Math.min(this.diagnosis.wakeAt, Date.now() + hours(1)) : Date.now());
    this.publish();
  }

  private publish(): void {
    this.revision++;
    for (const listener of this.listeners) listener();
  }
}
