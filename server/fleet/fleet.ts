import { refusal } from "@/lib/api/problem";
import type { OwnTroubles, SourceProfile } from "@/lib/api/views";
import type { LogReading } from "@/lib/capi/cache/log-reading";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import { Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { DiagnosisSettings } from "@/lib/diagnosis/run-rules";
import { keyOf, objectKey } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { seconds, timestamp } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import type { CustomRule } from "@/lib/rules/custom/definition";
import type { Sink, Source } from "@/server/sources/source";
import type { Display } from "./display";
import { Inspections } from "./inspections";
import { Records } from "./records";
import { Rounds } from "./rounds";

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
  readonly records: Records = new Records(this, () => this.publish());
  readonly inspections: Inspections = new Inspections(this, () => this.publish());
  readonly rounds: Rounds;
  private readonly listeners = new Set<() => void>();
  private readonly observers = new Set<(change: ObjectChange) => void>();
  /** Goes up with each batch of changes. */
  revision = 0;
  troubles: OwnTroubles = {};

  constructor(
    readonly sources: readonly Source[],
    readonly settings: Partial<Pick<DiagnosisSettings, "rules" | "overrides" | "patienceOf" | "resolveAfter">> = {},
    readonly display: Display = { labels: [], links: [] },
    /** As the config gives them. `settings` has them compiled. */
    readonly customRules: readonly CustomRule[] = [],
  ) {
    this.caches = sources.map(({ name }) => new ObjectCache(name));
    this.diagnosis = this.newDiagnosis(this.caches);
    this.rounds = new Rounds(this.diagnosis, () => this.afterWork());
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
    };
    return diagnosis;
  }

  private newDiagnosis(caches: readonly ObjectCache[]): Diagnosis {
    const clocks = new Map(this.sources.map(({ name, clock }) => [name, clock?.now]));
    return new Diagnosis(caches, {
      rules: RULES,
      ...this.settings,
      objectionTo,
      kubectlTargetOf: (name) => this.sourceNamed(name),
      clockOf: (name) => clocks.get(name),
      isInMemory: (name) => this.sourceNamed(name) && !this.isLive(name),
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
    this.rounds.stop();
    for (const source of this.sources) source.stop();
  }

  isReady(): boolean {
    return this.sources.every(({ name }) => this.diagnosis.hasDiagnosed(name));
  }

  sourceNamed(managementCluster: string): Source | undefined {
    return this.sources.find(({ name }) => name === managementCluster);
  }

  /** False for a dump, the demo, and a name that this fleet does not have. */
  isLive(managementCluster: string): boolean {
    return this.sourceNamed(managementCluster)?.mode === "live";
  }

  whenReady(): Promise<void> {
    return this.until(() => this.isReady());
  }

  /** Resolves once every change that has come so far is diagnosed, whatever comes meanwhile. */
  whenCaughtUp(): Promise<void> {
    const askedAt = Date.now();
    return this.until(() => (this.rounds.behindSince ?? Infinity) > askedAt);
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
    this.rounds.noteChange();
  }

  private afterWork(): void {
    // The first round is long on a large fleet, and meanwhile the pages say that the fleet is still being read.
    this.setTrouble("diagnosis", this.isReady() && Date.now() - (this.rounds.behindSince ?? Infinity) > MOST_LAG);
    this.publish();
  }

  private publish(): void {
    this.revision++;
    for (const listener of this.listeners) listener();
  }
}

export const noSuchManagementCluster = (name: string): Error =>
  refusal(404, "Not found", `There is no management cluster called ${name}`);
