// The snapshot format. Every later release must open it: add optional fields, or else raise the version. Each
// management cluster has a folder with one header and some files of objects. Every file names its snapshot, so that a
// stray one is never read as an ordinary dump, in which unreadable kinds would count as listed.
import { z } from "zod";
import type { LogReadings } from "@/lib/capi/cache/log-reading";
import type { KubeObject } from "@/lib/kube/object";
import type { SyncStatus } from "@/lib/kube/sync-status";
import { tidy } from "@/lib/logs/excerpt";

export const SNAPSHOT_VERSION = 1;

/** One management cluster, as Refloat saw it at one moment. */
export interface Capture {
  name: string;
  capturedAt: number;
  context?: string;
  apiHost?: string;
  syncStatus: SyncStatus;
  /** What was configured, by rule, in milliseconds. */
  patience: Record<string, number | undefined>;
  /** Trimmed. */
  objects: KubeObject[];
  logs?: LogReadings;
}

export const time = z.codec(z.iso.datetime({ offset: true }), z.number(), {
  decode: (text) => Date.parse(text),
  encode: (milliseconds) => new Date(milliseconds).toISOString(),
});

const problem = z.object({
  cause: z.enum([
    "unreachable",
    "timeout",
    "tls",
    "credentials",
    "unauthorized",
    "forbidden",
    "conversion-webhook",
    "no-cluster-api",
    "error",
  ]),
  message: z.string(),
  since: time,
  lastReadAt: time.optional(),
});

const kindSyncStatus = z.object({
  group: z.string(),
  kind: z.string(),
  version: z.string(),
  plural: z.string(),
  namespaced: z.boolean(),
  namespace: z.string().optional(),
  optional: z.boolean(),
  state: z.enum(["loading", "listed", "failed"]),
  problem: problem.optional(),
});

export const syncStatusFields = z.object({
  state: z.enum(["connected", "lost"]),
  problem: problem.optional(),
  namespaces: z.array(z.string()).readonly().optional(),
  seesAllCrds: z.boolean(),
  kinds: z.array(kindSyncStatus).readonly(),
});

export const withProblemIfLost = <Schema extends z.ZodType<SyncStatus>>(schema: Schema): Schema =>
  schema.refine(({ state, problem }) => state !== "lost" || problem, {
    path: ["problem"],
    error: "expected why it is lost",
  });

const logReading = z.object({
  errors: z.array(z.object({ text: z.string().overwrite(tidy), count: z.int().min(1), firstAt: time, lastAt: time })),
  since: time.optional(),
  problem: z.enum(["forbidden", "failed", "unsure"]).optional(),
});

/** By the key of the object that each is about. */
export const logReadings = z.record(z.string(), logReading);

const anyFile = z.object({
  refloatSnapshot: z.literal(SNAPSHOT_VERSION),
  /** The same in all files of one snapshot. */
  id: z.string(),
  managementCluster: z.string().min(1),
});

export const headerFile = anyFile.extend({
  writtenBy: z.string(),
  capturedAt: time,
  /** All that were captured together. */
  managementClusters: z.array(z.string()),
  context: z.string().optional(),
  apiHost: z.string().optional(),
  objectCount: z.int().min(0),
  patienceMilliseconds: z.record(z.string(), z.number().min(0).optional()),
  /** The sync status. Format 1 stores it under this key. */
  sight: withProblemIfLost(syncStatusFields),
  logs: logReadings.optional(),
});

export const objectsFile = anyFile.extend({ objects: z.array(z.unknown()) });

export type SnapshotHeader = z.infer<typeof headerFile>;
