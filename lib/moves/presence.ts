// Whether one side of a move has an object. A cache keeps what it last read, so being in it is not being present.
import { kindsOf } from "@/lib/capi/analysis/cluster-kinds";
import type { Cluster } from "@/lib/capi/model/cluster";
import { sameKind, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { CONFIG_MAP, SECRET } from "@/lib/kube/kinds";

export type Presence = "present" | "deleting" | "absent" | "unknown";

/** Refloat need not be allowed to list these. Where it is not, `resume` asks the operator to vouch for them. */
const isOptional = (kind: GroupKind): boolean => sameKind(kind, SECRET) || sameKind(kind, CONFIG_MAP);

const isUnreadableIn = ({ reader, namespace }: Cluster, kind: GroupKind): boolean =>
  reader.visibility(kind, namespace) === "unreadable";

function wasListedIn({ reader, namespace }: Cluster, kind: GroupKind): boolean {
  const { state, problem } = reader.syncStatusOf(kind, namespace) ?? {};
  return reader.visibility(kind, namespace) === "listed" || state === "listed" || problem?.lastReadAt !== undefined;
}

/** Whether a side had an object when its kind could last be read. */
export function lastPresenceIn(side: Cluster, ref: ObjectRef): Presence {
  const object = side.reader.get(ref);
  if (object) return object.metadata.deletionTimestamp ? "deleting" : "present";
  return wasListedIn(side, ref) ? "absent" : "unknown";
}

export const presenceIn = (side: Cluster, ref: ObjectRef): Presence =>
  isUnreadableIn(side, ref) ? "unknown" : lastPresenceIn(side, ref);

/** Whether each of these objects, and each kind that the cluster is made of, was read at some time. */
export const wasSeenInFull = (side: Cluster, refs: readonly ObjectRef[]): boolean =>
  kindsOf(side).every((kind) => !isUnreadableIn(side, kind) || wasListedIn(side, kind)) &&
  refs.every((ref) => isOptional(ref) || lastPresenceIn(side, ref) !== "unknown");

/** Whether the cluster, and each of these objects, can be read just now. */
export const isReadable = (side: Cluster, refs: readonly ObjectRef[] = []): boolean =>
  ![...kindsOf(side), ...refs].some((kind) => !isOptional(kind) && isUnreadableIn(side, kind));
