import type { LogReadings } from "@/lib/capi/cache/log-reading";
import type { ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { SyncStatus } from "@/lib/kube/sync-status";
import type { Write } from "@/lib/kube/writes";
import type { WorkloadReading } from "@/lib/workloads/workload";

/** Whom the API server should take a request to be from, as with `kubectl --as`. */
export interface ImpersonatedUser {
  user: string;
  groups: string[];
}

/** Where a source delivers its management cluster. */
export interface Sink {
  /** A new or changed object that has been through `trim`. `untrimmed` may hold credentials, so never keep it. */
  put(object: KubeObject, untrimmed?: unknown): void;
  remove(ref: ObjectRef): void;
  /** Sent only when the sync status has changed, and after the objects of the kinds that it reports as listed. */
  report(syncStatus: SyncStatus): void;
  /** From a snapshot: the logged errors that Refloat had read. A live source's logs are polled instead. */
  setLogs?(logs: LogReadings): void;
}

/** A dump's clock stands still. */
export interface FixedClock {
  now: number;
  from: "--now" | "capture time" | "file modification time";
}

/** The result of a fresh read. Its sync status names whatever could not be read. */
export interface Reading {
  objects: KubeObject[];
  syncStatus: SyncStatus;
}

export interface ReadOptions {
  /** Lets the source stop at its Clusters if the namespace has none. */
  onlyIfClusters?: boolean;
  /** CRDs that were read earlier. They are most of a reading's bytes, so they are used if the server says that none has changed. */
  knownCrds?: readonly KubeObject[];
}

export type WriteResult =
  | { state: "written" }
  /** `conflict` and `rejected` are known to have changed nothing. `conflict`: the object is no longer as it was read. */
  | { state: "conflict" | "rejected" | "unknown"; message: string; isForbidden?: boolean };

export interface Container {
  namespace: string;
  pod: string;
  name: string;
}

export interface LogOptions {
  as?: ImpersonatedUser;
  /** The run before the present one. */
  previous?: boolean;
  /** Leaves out what was written before this second. */
  since?: number;
  lines?: number;
}

export type LogTail =
  /** Whole lines, each led by the kubelet's timestamp. `isCut`: the newest did not fit. */
  { state: "read"; text: string; isCut: boolean } | { state: "forbidden" | "failed"; message: string };

/** A file in a dump's folder that gave no object. */
export interface SkippedFile {
  file: string;
  reason: string;
}

export interface WorkloadTarget {
  namespace: string;
  name: string;
  /** The Cluster's `controlPlaneEndpoint`. */
  endpoint?: string;
  endpointPort?: number;
}

/** Whether a workload cluster is read as one of many, or because someone waits for just that one. */
export type Lane = "fleet" | "single";

/** One management cluster. */
export interface Source {
  readonly name: string;
  readonly mode: "live" | "dump" | "demo";
  /** Absent: the wall clock. */
  readonly clock?: FixedClock;
  /** Its kubeconfig context, if it has one. */
  readonly context?: string;
  /** The kubeconfig files that the context was read from. */
  readonly kubeconfig?: readonly string[];
  /** Its API server as `host:port`. In a snapshot of an earlier release, the host alone. */
  readonly apiHost?: string;
  readonly skippedFiles?: readonly SkippedFile[];
  /** Returns at once and never throws. A failure is reported in the sync status, and retried until `stop`. */
  start(sink: Sink): void;
  stop(): void;
  /** When its API server last answered while it was connected. Only a live source has it. */
  confirmedAt?(): number | undefined;
  /**
   * A consistent read, past every cache, of at least this namespace, what it refers to, cluster-scoped kinds and the
   * providers. Without a namespace, of everything. It needs no `start`, ends in bounded time, and never rejects.
   */
  readFresh(namespace?: string, options?: ReadOptions): Promise<Reading>;
  /** Tries once, and never rejects. */
  write(write: Write, options: { dryRun: boolean; as?: ImpersonatedUser }): Promise<WriteResult>;
  /** The end of a container's log, bounded in lines, bytes and time. It never rejects. Only a live source has it. */
  readLog?(container: Container, options?: LogOptions): Promise<LogTail>;
  /** A bounded look into one of its workload clusters, where that is turned on. It never rejects. */
  readWorkload?: (cluster: WorkloadTarget, lane: Lane) => Promise<WorkloadReading>;
  /** Emits a Kubernetes Event. */
  announce(about: KubeObject, message: string): Promise<void>;
}
