import { sightOfDump } from "@/lib/capi/dump-sight";
import { keyOf, objectKey, type ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { Sight } from "@/lib/kube/sight";
import type { FixedClock, Sink, Source } from "./source";

interface Options {
  name: string;
  mode: "dump" | "demo";
  /** Already trimmed. */
  objects: readonly KubeObject[];
  clock?: FixedClock;
  /** Default: what the objects themselves vouch for. */
  sight?: Sight;
}

/** A management cluster held in memory: a dump, or the demo. */
export class MemorySource implements Source {
  readonly name: string;
  readonly mode: "dump" | "demo";
  readonly clock?: FixedClock;
  private readonly objects: Map<string, KubeObject>;
  private readonly sight: Sight;
  private sink?: Sink;

  constructor({ name, mode, objects, clock, sight }: Options) {
    this.name = name;
    this.mode = mode;
    this.clock = clock;
    this.objects = new Map(objects.map((object) => [keyOf(object), object]));
    this.sight = sight ?? sightOfDump(objects);
  }

  start(sink: Sink): void {
    this.sink = sink;
    for (const object of this.objects.values()) sink.put(object);
    sink.report(this.sight);
  }

  stop(): void {
    this.sink = undefined;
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
