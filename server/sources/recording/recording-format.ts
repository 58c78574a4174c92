// One line of a recording: a watch event with the time at which it arrived. Every later release must read it.
import { z } from "zod";
import { toJson } from "@/lib/api/json";
import { trim } from "@/lib/capi/providers";
import type { RecordedChange } from "@/lib/diagnosis/replay";
import { textAt } from "@/lib/kube/fields";
import { groupOf } from "@/lib/kube/identity";
import type { Fields } from "@/lib/kube/object";
import { DumpError } from "../dump/dump-error";
import { logReadings, syncStatusFields, time, withProblemIfLost } from "../dump/snapshot-format";

const SYNC_STATUS = { apiVersion: "refloat.io/v1", kind: "SyncStatus" } as const;

const LOGGED_ERRORS = { ...SYNC_STATUS, kind: "LoggedErrors" } as const;

const syncStatus = withProblemIfLost(syncStatusFields.extend({ state: z.enum(["connecting", "connected", "lost"]) }));

const watchEvent = z.object({
  // RFC 3339 allows a space for the T, and `date --rfc-3339` writes one.
  at: z
    .string()
    .transform((text) => text.replace(" ", "T"))
    .pipe(time),
  type: z.enum(["ADDED", "MODIFIED", "DELETED", "BOOKMARK"]),
  managementCluster: z.string().min(1).optional(),
  object: z.record(z.string(), z.unknown()),
});

const EXPECTED: Record<PropertyKey, string> = {
  at: "a time with its zone, such as 2026-06-01T12:00:00Z",
  type: "ADDED, MODIFIED, DELETED or BOOKMARK",
  managementCluster: "a name",
  object: "a Kubernetes object",
};

/** What Refloat itself knows goes into a BOOKMARK, which other readers of watch events pass over. */
function eventOf(change: RecordedChange) {
  const metadata = { name: change.managementCluster };
  if (change.type === "LOGS") {
    const status = logReadings.encode(Object.fromEntries(change.logs));
    return { type: "BOOKMARK", object: { ...LOGGED_ERRORS, metadata, status } };
  }
  if (change.type !== "BOOKMARK") return change;
  return { type: "BOOKMARK", object: { ...SYNC_STATUS, metadata, status: syncStatus.encode(change.syncStatus) } };
}

export function formatChange(change: RecordedChange): string {
  const { type, object } = eventOf(change);
  return toJson({ at: time.encode(change.at), type, managementCluster: change.managementCluster, object });
}

function statusOf<Status>(schema: z.ZodType<Status>, { kind, status }: Fields): Status {
  const { data, error } = schema.safeParse(status);
  if (error)
    throw new DumpError(
      `the ${String(kind)} is damaged at ${z.core.toDotPath(["status", ...(error.issues[0]?.path ?? [])])}`,
    );
  return data;
}

/** Gives nothing for an API server's own bookmark, which only carries a resourceVersion. */
export function readChange(value: unknown, defaultName: string): RecordedChange | undefined {
  const { data, error } = watchEvent.safeParse(value);
  if (error) {
    const field = error.issues[0]?.path[0];
    throw new DumpError(field ? `expected "${String(field)}" to be ${EXPECTED[field]}` : "not a JSON object");
  }
  const { at, type, managementCluster = defaultName } = data;
  if (type !== "BOOKMARK") {
    const object = trim(data.object);
    if (!object) throw new DumpError("the object needs an apiVersion, a kind and a metadata.name");
    return { at, type, managementCluster, object };
  }

  const apiVersion = textAt(data.object, "apiVersion") ?? "";
  if (groupOf(apiVersion) !== groupOf(SYNC_STATUS.apiVersion)) return undefined;
  if (apiVersion !== SYNC_STATUS.apiVersion) throw new DumpError("a newer Refloat wrote this line. Upgrade this one.");
  if (data.object.kind === LOGGED_ERRORS.kind)
    return { at, type: "LOGS", managementCluster, logs: new Map(Object.entries(statusOf(logReadings, data.object))) };
  return { at, type, managementCluster, syncStatus: statusOf(syncStatus, data.object) };
}
