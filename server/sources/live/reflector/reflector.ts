import type { GroupKind } from "@/lib/kube/identity";
import type { ApiKind } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { Backoff, pause, type Timing } from "@/server/sources/live/timing";
import type { Sink } from "../../source";
import type { ApiClient } from "../client/api-client";
import { asApiError, isTooLargeResourceVersion, type ApiError, type RequestFailure } from "../client/api-error";
import { listCollection, listWithFallback, openWatch, type Collection } from "./collection";
import { Freshness } from "./freshness";

type ObjectSink = Pick<Sink, "put" | "remove">;

// `join` makes one flat string, which takes less memory than a template literal.
const idOf = ({ metadata }: KubeObject) => [metadata.namespace, metadata.name].join("/");

/** The names and versions that a sink holds of one collection: enough to tell what a relist changed. */
class KnownObjects {
  private readonly versions = new Map<string, string | undefined>();

  constructor(
    private readonly kind: GroupKind,
    private readonly sink: ObjectSink,
  ) {}

  put(object: KubeObject, untrimmed?: unknown): void {
    const id = idOf(object);
    const version = object.metadata.resourceVersion;
    if (version !== undefined && this.versions.get(id) === version) return;
    this.sink.put(object, untrimmed);
    this.versions.set(id, version);
  }

  remove(object: KubeObject): void {
    this.removeId(idOf(object));
  }

  /** Delivers a whole list, and then removes what it lacked. A list that fails removes nothing. */
  async replace<T>(list: (put: ObjectSink["put"]) => Promise<T>): Promise<T> {
    const unseen = new Set(this.versions.keys());
    const result = await list((object, untrimmed) => {
      unseen.delete(idOf(object));
      this.put(object, untrimmed);
    });
    for (const id of unseen) this.removeId(id);
    return result;
  }

  /** Under a changed CRD an object may read differently, though it has the same resourceVersion. */
  forgetVersions(): void {
    for (const id of this.versions.keys()) this.versions.set(id, undefined);
  }

  clear(): void {
    for (const id of this.versions.keys()) this.removeId(id);
  }

  private removeId(id: string): void {
    if (!this.versions.has(id)) return;
    const [namespace = "", name = ""] = id.split("/");
    this.sink.remove({ group: this.kind.group, kind: this.kind.kind, namespace, name });
    this.versions.delete(id);
  }
}

export interface ReflectorContext {
  client: ApiClient;
  timing: Timing;
  sink: ObjectSink;
  /** Its freshness, or the version that it reads, has changed. */
  onChange: () => void;
  /** A failure that may concern the whole server. */
  onConnectionError: () => void;
}

// "0" would mean the same, but makes the server ignore the page size.
const ANY_VERSION = "1";

const CLOSED_AT_ONCE: RequestFailure = { failure: "error", message: "the server closes the watch as soon as it opens" };

/** Like client-go's Reflector: lists a collection, watches from there, and relists if events may have been missed. */
export class Reflector {
  readonly freshness: Freshness;
  /** The kind at the version that the sink's objects were read at. */
  kind: ApiKind;

  private readonly knownObjects: KnownObjects;
  private running: AbortController | undefined;
  /** No list may be older than this. Absent: the server no longer has it, or has not reached it. */
  private lastVersion: string | undefined = ANY_VERSION;

  constructor(
    private collection: Collection,
    private readonly context: ReflectorContext,
  ) {
    this.kind = collection.kind;
    this.knownObjects = new KnownObjects(collection.kind, context.sink);
    this.freshness = new Freshness(context.timing.grace, context.onChange);
  }

  /** Begins with a list. Does nothing if it is running. */
  start(): void {
    if (this.running) return;
    this.running = new AbortController();
    void this.run(this.running.signal);
  }

  /** Its objects stay in the sink. */
  stop(): void {
    this.abort();
    this.freshness.endDoubt();
  }

  /** Stops, and takes its objects out of the sink. */
  discard(): void {
    this.stop();
    this.knownObjects.clear();
  }

  /** The CRD has changed, so everything is read again. */
  redefine(kind: ApiKind): void {
    this.collection = { ...this.collection, kind };
    this.knownObjects.forgetVersions();
    if (!this.running) return;
    this.abort();
    if (this.freshness.state === "listed") this.freshness.interrupt();
    this.start();
  }

  private abort(): void {
    this.running?.abort();
    this.running = undefined;
  }

  private async run(signal: AbortSignal): Promise<void> {
    const { timing } = this.context;
    const backoff = new Backoff(timing.firstRetry);
    let mustList = true;

    while (!signal.aborted) {
      const watch = { accepted: false, steady: false };
      let error: ApiError | undefined;
      try {
        if (mustList) await this.list(signal);
        await this.watch(watch, signal);
      } catch (thrown) {
        error = asApiError(thrown);
      }
      if (signal.aborted) return;

      if (watch.steady) backoff.reset();
      const isRoutine = watch.steady && !error;
      if (isRoutine) this.freshness.confirm();
      const wait = isRoutine ? 0 : backoff.next(timing.retryLimit, error?.retryAfter);
      this.freshness.interrupt(isRoutine ? undefined : (error ?? CLOSED_AT_ONCE), wait);
      if (error && (error.status === undefined || error.status === 401)) this.context.onConnectionError();
      if (isTooLargeResourceVersion(error)) this.lastVersion = undefined;

      // Load balancers cut idle streams all the time, so a cut alone is no reason to list.
      const canResume = !error || (watch.accepted && error.failure === "unreachable");
      mustList = !canResume || this.freshness.state !== "listed";
      await pause(wait, signal);
    }
  }

  private async list(signal: AbortSignal): Promise<void> {
    const { client, timing, onChange } = this.context;
    this.lastVersion = await listWithFallback({ notOlderThan: this.lastVersion }, (mode) => {
      // A version that proved unavailable is forgotten, even if this list fails too.
      this.lastVersion = mode.notOlderThan;
      return this.knownObjects.replace(async (onObject) => {
        const options = { ...mode, deadline: timing.requestDeadline, signal, onObject };
        const version = await listCollection(client, this.collection, options);
        signal.throwIfAborted();
        return version;
      });
    });
    if (this.kind !== this.collection.kind) onChange();
    this.kind = this.collection.kind;
  }

  private async watch(progress: { accepted: boolean; steady: boolean }, signal: AbortSignal): Promise<void> {
    const { client, timing } = this.context;
    const events = await openWatch(client, this.collection, { from: this.lastVersion, timing, signal });
    signal.throwIfAborted();
    progress.accepted = true;
    // After a failure, an accepted watch is not enough to count as healthy: a server may accept each one and close it
    // at once.
    if (this.freshness.isPending) this.freshness.confirm();
    const steadyTimer = setTimeout(() => {
      progress.steady = true;
      if (!signal.aborted) this.freshness.confirm();
    }, timing.watchSteady);

    try {
      for await (const event of events) {
        signal.throwIfAborted();
        if (event.type === "put") this.knownObjects.put(event.object, event.untrimmed);
        if (event.type === "remove") this.knownObjects.remove(event.object);
        this.lastVersion = event.resourceVersion ?? this.lastVersion;
        if (progress.steady) this.freshness.confirm();
      }
    } finally {
      clearTimeout(steadyTimer);
    }
  }
}
