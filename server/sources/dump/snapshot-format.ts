// The snapshot format. Every later release must open it: add optional fields, or else raise the version. Each
// management cluster has a folder with one header and some files of objects. Every file names its snapshot, so that a
// stray one is never read as an ordinary dump, in which unreadable kinds would count as listed.
import { z } from "zod";
import { count, listNames } from "@/lib/api/words";
import type { LogReadings } from "@/lib/capi/cache/log-reading";
import { numberAt } from "@/lib/kube/fields";
import { keyOf } from "@/lib/kube/identity";
import type { Fields, KubeObject } from "@/lib/kube/object";
import { READ_FAILURE_CAUSES, type SyncStatus } from "@/lib/kube/sync-status";
import { tidy } from "@/lib/logs/excerpt";
import { DumpError } from "./dump-error";
import { extractObjects } from "./extract-objects";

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
  cause: z.enum(READ_FAILURE_CAUSES),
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

const objectsFile = anyFile.extend({ objects: z.array(z.unknown()) });

type SnapshotHeader = z.infer<typeof headerFile>;

function parse<File>(schema: z.ZodType<File>, document: Fields): File {
  const version = numberAt(document, "refloatSnapshot") ?? 0;
  if (version > SNAPSHOT_VERSION) {
    throw new DumpError(
      `a newer Refloat wrote this snapshot, in format ${version}. This one reads up to format ${SNAPSHOT_VERSION}: upgrade it.`,
    );
  }
  const { data, error } = schema.safeParse(document);
  if (!error) return data;
  const places = error.issues.map(({ path }) => z.core.toDotPath(path));
  throw new DumpError(`the snapshot is damaged at ${listNames(places)}`);
}

const incomplete = (lack: string) => new DumpError(`the snapshot is incomplete: ${lack}. Copy or take it again.`);

/** Gathers the files of one snapshot, whatever they are called. A part is never given out as the whole. */
export class SnapshotFiles {
  private id?: string;
  private readonly headers = new Map<string, SnapshotHeader>();
  private readonly objects = new Map<string, Map<string, KubeObject>>();

  add(document: Fields): void {
    const file = "objects" in document ? parse(objectsFile, document) : parse(headerFile, document);
    if (file.id !== (this.id ??= file.id))
      throw new DumpError("belongs to another snapshot than the files before it. Give each its own --snapshot.");
    const objects = this.objects.get(file.managementCluster) ?? new Map<string, KubeObject>();
    this.objects.set(file.managementCluster, objects);
    if ("sight" in file) this.headers.set(file.managementCluster, file);
    else for (const object of extractObjects({ documents: [file.objects] })) objects.set(keyOf(object), object);
  }

  /** `isWholeFolder`: the caller did not pick out the folder of one management cluster, so none may be absent. */
  captures(isWholeFolder: boolean): Capture[] {
    const listed = isWholeFolder ? [...this.headers.values()].flatMap((header) => header.managementClusters) : [];
    return [...new Set([...listed, ...this.objects.keys()])].map((name) => {
      const header = this.headers.get(name);
      if (!header) throw incomplete(`it lacks the snapshot.json of ${name}`);
      const { capturedAt, context, apiHost, sight, patienceMilliseconds: patience, objectCount } = header;
      const logs = header.logs && new Map(Object.entries(header.logs));
      const objects = [...(this.objects.get(name)?.values() ?? [])];
      if (objects.length !== objectCount)
        throw incomplete(`${name} should have ${count(objectCount, "object")}, and has ${objects.length}`);
      return { name, capturedAt, context, apiHost, syncStatus: sight, patience, objects, logs };
    });
  }
}
