import { isDeepStrictEqual } from "node:util";
import { isEvent, readEvent } from "@/lib/kube/events";
import { textAt } from "@/lib/kube/fields";
import {
  groupOf,
  isKind,
  keyOf,
  kindKey,
  objectKey,
  perKind,
  refTo,
  type GroupKind,
  type ObjectRef,
} from "@/lib/kube/identity";
import { DEPLOYMENT, ENDPOINT_SLICE, LEASE, POD, SERVICE } from "@/lib/kube/kinds";
import { memoize } from "@/lib/kube/memoize";
import { MultiMap } from "@/lib/kube/multi-map";
import { labelOf, type KubeObject } from "@/lib/kube/object";
import { CONNECTING, type KindSyncStatus, type SyncStatus } from "@/lib/kube/sync-status";
import { CLUSTER, LABEL } from "../names";
import type { LogReading } from "./log-reading";

/** The keys of the cache's indexes. A rule's reads are recorded by key, and a change returns the keys that it affects. */
export const indexKey = {
  object: (key: string) => `object ${key}`,
  cluster: (namespace: string, name: string) => `cluster ${namespace}/${name}`,
  kind: perKind((kind) => `kind ${kindKey(kind)}`),
  /** A change of status does not affect this key, because status changes far more often than metadata and spec. */
  namespace: memoize((namespace: string) => `namespace ${namespace}`),
  /** Like `kind`, except that a change of status does not affect it. */
  kindSpecs: perKind((kind) => `specs ${kindKey(kind)}`),
  ownedBy: (key: string) => `owned ${key}`,
  eventsAbout: (key: string) => `events ${key}`,
  logOf: (key: string) => `log ${key}`,
  firstLogRead: "first log read",
  syncStatus: "sync status",
};

export function clusterOfIndexKey(name: string): { namespace: string; name: string } | undefined {
  if (!name.startsWith("cluster ")) return undefined;
  const slash = name.indexOf("/");
  return { namespace: name.slice("cluster ".length, slash), name: name.slice(slash + 1) };
}

export function clusterIndexKeyOf(object: KubeObject): string | undefined {
  const name = isKind(object, CLUSTER)
    ? object.metadata.name
    : (textAt(object, "spec.clusterName") ?? labelOf(object, LABEL.clusterName));
  return name === undefined ? undefined : indexKey.cluster(object.metadata.namespace ?? "", name);
}

const WORKLOADS = [POD, SERVICE, DEPLOYMENT, ENDPOINT_SLICE, LEASE];

/** The providers' own workloads are left out: a Lease has a new spec every two seconds. */
export const namespaceIndexKeyOf = (object: KubeObject): string | undefined =>
  WORKLOADS.some((kind) => isKind(object, kind)) ? undefined : indexKey.namespace(object.metadata.namespace ?? "");

const ownerKeysOf = ({ metadata }: KubeObject): string[] =>
  (metadata.ownerReferences ?? []).map(({ apiVersion, kind, name }) =>
    objectKey({ group: groupOf(apiVersion), kind, namespace: metadata.namespace ?? "", name }),
  );

export const machinesKey = (namespace: string, owner: string): string => `machines ${namespace}/${owner}`;

function subjectKeysOf(event: KubeObject): string[] {
  const about = readEvent(event)?.about;
  if (!about) return [];
  // A Machine's Events outlive it, and then only the prefix of its name tells which group it belonged to.
  const formerOwner = about.kind === "Machine" ? [machinesKey(about.namespace, about.name.replace(/-[^-]*$/, ""))] : [];
  return [objectKey(about), ...formerOwner];
}

function indexKeysOf(object: KubeObject): string[] {
  if (isEvent(object)) return subjectKeysOf(object).map(indexKey.eventsAbout);
  const cluster = clusterIndexKeyOf(object);
  const keys = [indexKey.kind(refTo(object)), namespaceIndexKeyOf(object), cluster].filter((key) => key !== undefined);
  return keys.concat(ownerKeysOf(object).map(indexKey.ownedBy));
}

const shapeOf = ({ metadata, spec }: KubeObject) => [{ ...metadata, resourceVersion: undefined }, spec];

/** One management cluster's objects, indexed like client-go's Indexer. Each write returns the index keys that it affects. */
export class ObjectCache {
  private readonly objects = new Map<string, KubeObject>();
  private readonly index = new MultiMap<KubeObject>();
  /** By kind, then by namespace. The empty namespace stands for all. */
  private statusByKind = new Map<string, Map<string, KindSyncStatus>>();
  syncStatus: SyncStatus = CONNECTING;
  /** A WeakMap key for derived values. It is replaced when the sync status changes, or an object's metadata or spec. */
  epoch: object = {};
  /** By the key of the object that each is about. */
  logs: ReadonlyMap<string, LogReading> = new Map();
  /** Logs are going to be read, and have not been since the start. */
  awaitsLogs = false;

  constructor(readonly name: string) {}

  get size(): number {
    return this.objects.size;
  }

  get(key: string): KubeObject | undefined {
    return this.objects.get(key);
  }

  all(): KubeObject[] {
    return [...this.objects.values()];
  }

  values(): Iterable<KubeObject> {
    return this.objects.values();
  }

  byIndex(name: string): KubeObject[] {
    return this.index.get(name);
  }

  /** Each cluster that an object names, whether or not its Cluster exists. */
  namedClusters(): { namespace: string; name: string }[] {
    return [...this.index.keys()].flatMap((key) => clusterOfIndexKey(key) ?? []);
  }

  /** Without a namespace: in any. */
  syncStatusOf(kind: GroupKind, namespace?: string): KindSyncStatus | undefined {
    const syncStatuses = this.statusByKind.get(kindKey(kind));
    return namespace === undefined
      ? syncStatuses?.values().next().value
      : (syncStatuses?.get("") ?? syncStatuses?.get(namespace));
  }

  setSyncStatus(syncStatus: SyncStatus): string[] {
    this.syncStatus = syncStatus;
    this.epoch = {};
    this.statusByKind = new Map();
    for (const kind of syncStatus.kinds) {
      const syncStatuses = this.statusByKind.get(kindKey(kind)) ?? new Map<string, KindSyncStatus>();
      this.statusByKind.set(kindKey(kind), syncStatuses.set(kind.namespace ?? "", kind));
    }
    return [indexKey.syncStatus];
  }

  setLogs(logs: ReadonlyMap<string, LogReading>): string[] {
    const keys = [...new Set([...this.logs.keys(), ...logs.keys()])];
    const changed = keys.filter((key) => !isDeepStrictEqual(this.logs.get(key), logs.get(key))).map(indexKey.logOf);
    if (this.awaitsLogs) changed.push(indexKey.firstLogRead);
    this.logs = logs;
    this.awaitsLogs = false;
    return changed;
  }

  put(object: KubeObject): string[] {
    const key = keyOf(object);
    const before = this.objects.get(key);
    if (before) this.removeFromIndex(before);
    this.objects.set(key, object);
    this.addToIndex(object);
    // Nothing is diagnosed before the first sync status, which invalidates everything anyway.
    if (this.syncStatus.state === "connecting") return [];
    const reshaped = !before || !isDeepStrictEqual(shapeOf(before), shapeOf(object));
    return before && reshaped
      ? [...this.keysAffectedBy(before, true), ...this.keysAffectedBy(object, true)]
      : this.keysAffectedBy(object, reshaped);
  }

  remove(ref: ObjectRef): string[] {
    const object = this.objects.get(objectKey(ref));
    if (!object) return [];
    this.objects.delete(objectKey(ref));
    this.removeFromIndex(object);
    return this.keysAffectedBy(object, true);
  }

  /** A change also affects the keys of the object's owners, or of an Event's subject, so a reader of those sees it. */
  private keysAffectedBy(object: KubeObject, reshaped: boolean): string[] {
    if (reshaped) this.epoch = {};
    const event = isEvent(object);
    const indexKeys = event ? [] : [indexKey.kind(refTo(object))];
    if (reshaped && !event) indexKeys.push(indexKey.kindSpecs(refTo(object)));
    const namespace = reshaped && !event && namespaceIndexKeyOf(object);
    if (namespace) indexKeys.push(namespace);
    for (const key of event ? subjectKeysOf(object) : [keyOf(object), ...ownerKeysOf(object)]) {
      indexKeys.push(indexKey.object(key));
      const related = this.objects.get(key);
      const cluster = related && clusterIndexKeyOf(related);
      if (cluster) indexKeys.push(cluster);
    }
    const cluster = clusterIndexKeyOf(object);
    return cluster ? [...indexKeys, cluster] : indexKeys;
  }

  private addToIndex(object: KubeObject): void {
    for (const name of indexKeysOf(object)) this.index.add(name, object);
  }

  private removeFromIndex(object: KubeObject): void {
    for (const name of indexKeysOf(object)) this.index.delete(name, object);
  }
}
