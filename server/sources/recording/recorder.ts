import { isDeepStrictEqual } from "node:util";
import type { LogReadings } from "@/lib/capi/cache/log-reading";
import type { RecordedChange } from "@/lib/diagnosis/replay";
import { keyOf, objectKey } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { CONNECTING, type SyncStatus } from "@/lib/kube/sync-status";
import { latest } from "@/lib/kube/time";
import type { Sink, Source } from "../source";

/** With this many changes waiting, the disk is not keeping up. */
export const MAX_UNMERGED = 10_000;

/**
 * Changes that wait to be written. A watch cannot be paused, so past a limit only each object's latest change is
 * kept, as in client-go's work queue. Memory then grows with the fleet, and not with the time that the disk takes.
 */
export class Backlog {
  private changes: RecordedChange[] = [];
  /** Each object's place in `changes`. Only changes past the limit have one. */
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

/** What a source has delivered so far. */
export interface SourceState {
  source: Source;
  objects: Map<string, KubeObject>;
  syncStatus: SyncStatus;
  logs: LogReadings;
}

/** Turns sources into recorded changes: their state once all have been read, and then each change as it comes. */
export class Recorder {
  readonly states: readonly SourceState[];
  private readonly backlog = new Backlog();
  private phase: "syncing" | "recording" | "stopped" = "syncing";

  constructor(
    sources: readonly Source[],
    /** Called once, when every source has been read or has failed. */
    private readonly onSynced: () => void,
  ) {
    this.states = sources.map((source) => ({ source, objects: new Map(), syncStatus: CONNECTING, logs: new Map() }));
  }

  /** Dumps and the demo have no changes to wait for. */
  get isLive(): boolean {
    return this.states.some(({ source }) => source.mode === "live");
  }

  /** Gives batches of changes until `stop`. `mirrorOf` gives a sink that gets a live source's changes too. */
  start(mirrorOf?: (managementCluster: string) => Sink): AsyncIterable<RecordedChange[]> {
    for (const state of this.states) state.source.start(this.sinkFor(state, mirrorOf?.(state.source.name)));
    return this.backlog.batches();
  }

  setLogs(managementCluster: string, logs: LogReadings): void {
    const state = this.states.find(({ source }) => source.name === managementCluster);
    if (!state || isDeepStrictEqual(state.logs, logs)) return;
    state.logs = logs;
    if (this.phase === "recording") this.backlog.add({ at: this.now, type: "LOGS", managementCluster, logs });
  }

  stop(): void {
    // Patience runs out in quiet times too, so a replay must know how long the recording went on.
    if (this.phase === "recording" && this.isLive) this.addBookmarks(this.now);
    this.phase = "stopped";
    for (const { source } of this.states) source.stop();
    this.backlog.close();
  }

  /** A recording has one clock for all its sources. */
  private get now(): number {
    const times = this.states.map(
      ({ source, syncStatus }) => source.clock?.now ?? Date.now() + (syncStatus.clockSkew ?? 0),
    );
    return latest(times) ?? Date.now();
  }

  private sinkFor(state: SourceState, mirror: Sink | undefined): Sink {
    const { objects, source } = state;
    const stamp = () => ({ at: this.now, managementCluster: source.name });
    const record = (change: RecordedChange) => this.phase === "recording" && this.backlog.add(change);
    return {
      put: (object) => {
        const key = keyOf(object);
        record({ ...stamp(), type: objects.has(key) ? "MODIFIED" : "ADDED", object });
        objects.set(key, object);
        mirror?.put(object);
      },
      remove: (ref) => {
        const object = objects.get(objectKey(ref));
        if (object) record({ ...stamp(), type: "DELETED", object });
        objects.delete(objectKey(ref));
        mirror?.remove(ref);
      },
      setLogs: (logs) => this.setLogs(source.name, logs),
      report: (syncStatus) => {
        state.syncStatus = syncStatus;
        mirror?.report(syncStatus);
        record({ ...stamp(), type: "BOOKMARK", syncStatus });
        if (this.phase === "syncing" && this.states.every((one) => one.syncStatus.state !== "connecting")) this.begin();
      },
    };
  }

  private begin(): void {
    const at = this.now;
    // If the file is cut off among the objects, these keep a replay from taking the rest for missing.
    this.addBookmarks(at, CONNECTING);
    for (const { source, objects } of this.states)
      for (const object of objects.values())
        this.backlog.add({ at, type: "ADDED", managementCluster: source.name, object });
    for (const { source, logs } of this.states)
      if (logs.size > 0) this.backlog.add({ at, type: "LOGS", managementCluster: source.name, logs });
    this.addBookmarks(at);
    this.phase = "recording";
    this.onSynced();
  }

  private addBookmarks(at: number, forAll?: SyncStatus): void {
    for (const { source, syncStatus } of this.states)
      this.backlog.add({ at, type: "BOOKMARK", managementCluster: source.name, syncStatus: forAll ?? syncStatus });
  }
}
