import type { Finding } from "@/lib/api/findings";
import { DumpCoverage } from "@/lib/capi/cache/dump-sync-status";
import type { LogReadings } from "@/lib/capi/cache/log-reading";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import { refTo } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { SyncStatus } from "@/lib/kube/sync-status";
import { timestamp } from "@/lib/kube/time";
import { BATCH, Diagnosis } from "./diagnosis";
import type { RestoredState } from "./memory";
import type { DiagnosisSettings } from "./run-rules";

/** One line of a recording. Its object has been through `trim`. */
export type RecordedChange = { at: number; managementCluster: string } & (
  | { type: "ADDED" | "MODIFIED" | "DELETED"; object: KubeObject }
  | { type: "BOOKMARK"; syncStatus: SyncStatus }
  | { type: "LOGS"; logs: LogReadings }
);

export interface ReplayedEpisode {
  /** As it was last seen. */
  finding: Finding;
  openedAt: string;
  /** Null while it is open. */
  closedAt: string | null;
}

interface RecordedSource {
  cache: ObjectCache;
  /** Until the recording says what could be read, that is inferred from its objects, as for a dump. */
  coverage?: DumpCoverage;
  hasNewCoverage: boolean;
}

/** Runs recorded changes through the diagnosis on the recording's clock, and notes each finding that opens or closes. */
export class Replay {
  diagnosis: Diagnosis;
  /** In the order in which they opened. */
  readonly episodes: ReplayedEpisode[] = [];
  private readonly sources = new Map<string, RecordedSource>();
  private readonly open = new Map<string, ReplayedEpisode>();
  private now = -Infinity;
  /** When the changes that have come since the last run are diagnosed. */
  private batchEndsAt = Infinity;

  /** Management clusters that are not named here join with their first change. */
  constructor(
    managementClusters: readonly string[],
    private readonly settings: DiagnosisSettings,
  ) {
    this.diagnosis = new Diagnosis([], settings);
    for (const name of managementClusters) this.addSource(name);
  }

  get managementClusters(): string[] {
    return [...this.sources.keys()];
  }

  /** A change that is dated before the one before it counts as simultaneous with that one. */
  apply(change: RecordedChange): void {
    this.advanceTo(change.at);
    const source = this.sources.get(change.managementCluster) ?? this.addSource(change.managementCluster);
    this.batchEndsAt = Math.min(this.batchEndsAt, this.now + BATCH);
    const { cache } = source;
    if (change.type === "LOGS") return this.diagnosis.invalidate(cache.name, cache.setLogs(change.logs));
    if (change.type === "BOOKMARK") {
      source.coverage = undefined;
      return this.diagnosis.invalidate(cache.name, cache.setSyncStatus(change.syncStatus));
    }
    if (source.coverage?.add(change.object)) source.hasNewCoverage = true;
    const indexKeys = change.type === "DELETED" ? cache.remove(refTo(change.object)) : cache.put(change.object);
    this.diagnosis.invalidate(cache.name, indexKeys);
  }

  /** Lets time pass up to `until`, by default the last change, and diagnoses all that has come. */
  finish(until = this.now): ReplayedEpisode[] {
    this.advanceTo(until);
    if (this.batchEndsAt < Infinity) this.run();
    return this.episodes;
  }

  /** Starts the diagnosis anew on the same objects, as `serve` does after a restart. */
  restart(restored?: RestoredState): void {
    this.diagnosis = new Diagnosis(
      [...this.sources.values()].map(({ cache }) => cache),
      this.settings,
    );
    this.diagnosis.restored = restored;
  }

  /** A diagnosis has a fixed fleet, so it starts anew, as `serve` does when it is given another management cluster. */
  private addSource(name: string): RecordedSource {
    const source = { cache: new ObjectCache(name), coverage: new DumpCoverage(), hasNewCoverage: false };
    this.sources.set(name, source);
    this.restart();
    return source;
  }

  private get nextRunAt(): number {
    return Math.min(this.batchEndsAt, this.diagnosis.wakeAt);
  }

  private advanceTo(time: number): void {
    while (this.nextRunAt <= time) {
      this.now = Math.max(this.now, this.nextRunAt);
      this.run();
    }
    this.now = Math.max(this.now, time);
  }

  private run(): void {
    this.batchEndsAt = Infinity;
    for (const source of this.sources.values()) {
      const { cache, coverage, hasNewCoverage } = source;
      if (coverage && hasNewCoverage) this.diagnosis.invalidate(cache.name, cache.setSyncStatus(coverage.syncStatus));
      source.hasNewCoverage = false;
    }
    this.diagnosis.run(this.now);

    const findings = new Map(this.diagnosis.findings().map((finding) => [finding.id, finding]));
    for (const [id, episode] of this.open) {
      if (findings.has(id)) continue;
      episode.closedAt = timestamp(this.now);
      this.open.delete(id);
    }
    for (const [id, finding] of findings) {
      const episode = this.open.get(id) ?? { finding, openedAt: timestamp(this.now), closedAt: null };
      if (!this.open.has(id)) this.episodes.push(episode);
      episode.finding = finding;
      this.open.set(id, episode);
    }
  }
}
