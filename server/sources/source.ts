import type { ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { Sight } from "@/lib/kube/sight";

/** Where a source delivers its management cluster. */
export interface Sink {
  /** A new or changed object that has been through `trim`. */
  put(object: KubeObject): void;
  remove(ref: ObjectRef): void;
  /** Replaces the last report. Sent only when something in it changed, and after the objects that it vouches for. */
  report(sight: Sight): void;
}

/** A dump's clock stands still. */
export interface FixedClock {
  now: number;
  from: "--now" | "capture time" | "file modification time";
}

/** One management cluster. */
export interface Source {
  readonly name: string;
  readonly mode: "live" | "dump" | "demo";
  /** Absent: the wall clock. */
  readonly clock?: FixedClock;
  /** Returns at once and never throws: trouble is reported as sight, and retried until `stop`. */
  start(sink: Sink): void;
  stop(): void;
}
