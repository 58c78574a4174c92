import mergePatch from "json-merge-patch";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import type { LogReadings } from "@/lib/capi/cache/log-reading";
import { keyOf, objectKey, refTo, type ObjectRef } from "@/lib/kube/identity";
import type { Fields, KubeObject, OwnerReference } from "@/lib/kube/object";
import type { SyncStatus } from "@/lib/kube/sync-status";
import type { Write } from "@/lib/kube/writes";
import type { FixedClock, Reading, Sink, SkippedFile, Source, WriteResult } from "./source";

// What an API server and its garbage collector would do, for a copy in memory. No finalizer holds anything up.

function patched(object: KubeObject, patch: Fields): KubeObject {
  const resourceVersion = String((Number(object.metadata.resourceVersion) || 0) + 1);
  const result = mergePatch.apply(structuredClone(object), patch) as KubeObject;
  return { ...result, metadata: { ...result.metadata, resourceVersion } };
}

const isOwner = ({ kind, metadata }: KubeObject, reference: OwnerReference, dependant: KubeObject): boolean =>
  reference.uid && metadata.uid
    ? reference.uid === metadata.uid
    : reference.kind === kind &&
      reference.name === metadata.name &&
      metadata.namespace === dependant.metadata.namespace;

/** The object, and all that would have no owner left without it. */
function withDependants(object: KubeObject, all: readonly KubeObject[]): KubeObject[] {
  const gone = [object];
  const isOrphan = (candidate: KubeObject) => {
    const { ownerReferences = [] } = candidate.metadata;
    const isGone = (reference: OwnerReference) => gone.some((owner) => isOwner(owner, reference, candidate));
    return ownerReferences.length > 0 && ownerReferences.every(isGone) && !gone.includes(candidate);
  };
  for (let orphans = all.filter(isOrphan); orphans.length > 0; orphans = all.filter(isOrphan)) gone.push(...orphans);
  return gone;
}

interface Options {
  name: string;
  mode: "dump" | "demo";
  /** Already trimmed. */
  objects: readonly KubeObject[];
  clock?: FixedClock;
  context?: string;
  apiHost?: string;
  skippedFiles?: readonly SkippedFile[];
  /** Default: inferred from the objects, as for a dump. */
  syncStatus?: SyncStatus;
  logs?: LogReadings;
}

/** A management cluster held in memory: a dump, or the demo. A write changes only this copy. */
export class MemorySource implements Source {
  readonly name: string;
  readonly mode: "dump" | "demo";
  readonly clock?: FixedClock;
  readonly context?: string;
  readonly apiHost?: string;
  readonly skippedFiles?: readonly SkippedFile[];
  private readonly objects: Map<string, KubeObject>;
  private readonly syncStatus: SyncStatus;
  private readonly logs?: LogReadings;
  /** The keys of the objects that a write has changed or removed. */
  protected readonly written = new Set<string>();
  private sink?: Sink;

  constructor({ name, mode, objects, clock, context, apiHost, skippedFiles, syncStatus, logs }: Options) {
    this.logs = logs;
    this.name = name;
    this.mode = mode;
    this.clock = clock;
    this.context = context;
    this.apiHost = apiHost;
    this.skippedFiles = skippedFiles;
    this.objects = new Map(objects.map((object) => [keyOf(object), object]));
    this.syncStatus = syncStatus ?? syncStatusOfDump(objects);
  }

  start(sink: Sink): void {
    this.sink = sink;
    for (const object of this.objects.values()) sink.put(object);
    if (this.logs) sink.setLogs?.(this.logs);
    sink.report(this.syncStatus);
  }

  stop(): void {
    this.sink = undefined;
  }

  readFresh(): Promise<Reading> {
    return Promise.resolve({ objects: [...this.objects.values()], syncStatus: this.syncStatus });
  }

  write({ object, patch }: Write, { dryRun }: { dryRun: boolean }): Promise<WriteResult> {
    const current = this.objects.get(keyOf(object));
    const { uid, resourceVersion } = object.metadata;
    if (!current || current.metadata.uid !== uid || current.metadata.resourceVersion !== resourceVersion)
      return Promise.resolve({ state: "conflict", message: "the object has changed since it was read" });
    if (dryRun) return Promise.resolve({ state: "written" });
    for (const affected of patch ? [current] : withDependants(current, [...this.objects.values()])) {
      this.written.add(keyOf(affected));
      if (patch) this.put(patched(affected, patch));
      else this.remove(refTo(affected));
    }
    return Promise.resolve({ state: "written" });
  }

  announce(): Promise<void> {
    return Promise.resolve();
  }

  put(object: KubeObject): void {
    this.objects.set(keyOf(object), object);
    this.sink?.put(object);
  }

  remove(ref: ObjectRef): void {
    this.objects.delete(objectKey(ref));
    this.sink?.remove(ref);
  }
}
