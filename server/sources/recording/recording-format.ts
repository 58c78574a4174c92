// One line of a recording: a watch event with the time at which it arrived. Every later release must read it.
import { z } from "zod";
import { toJson } from "@/lib/api/json";
import { trim } from "@/lib/capi/providers";
import type { RecordedChange } from "@/lib/diagnosis/replay";
import { textAt } from "@/lib/kube/fields";
import { groupOf } from "@/lib/kube/identity";
import { DumpError } from "../dump/dump-error";
import { syncStatusFields, time, withProblemIfLost } from "../dump/snapshot-format";

const SYNC_STATUS = { apiVersion: "refloat.io/v1", kind: "SyncStatus" } as const;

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

export function formatChange(change: RecordedChange): string {
  const { at, type, managementCluster } = change;
  const object =
    change.type === "BOOKMARK"
      ? { ...SYNC_STATUS, metadata: { name: managementCluster }, status: syncStatus.encode(change.syncStatus) }
      : change.object;
  return toJson({ at: time.encode(at), type, managementCluster, object });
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
  const status = syncStatus.safeParse(data.object.status);
  if (status.error)
    throw new DumpError(
      `the SyncStatus is damaged at ${z.core.toDotPath(["status", ...(status.error.issues[0]?.path ?? [])])}`,
    );
  return { at, type, managementCluster, syncStatus: status.data };
}
