import { compareText } from "@/lib/api/words";
import { readEvent, type KubeEvent } from "@/lib/kube/events";
import { groupOf, keyOf, objectKey, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { derived } from "@/lib/kube/memoize";
import type { KubeObject } from "@/lib/kube/object";
import type { KindSyncStatus, SyncStatus } from "@/lib/kube/sync-status";
import { CLUSTER } from "../names";
import { clusterIndexKeyOf, indexKey, machinesKey, namespaceIndexKeyOf, type ObjectCache } from "./object-cache";
import { visibilityOf, whyUnlisted, type Visibility } from "./visibility";
import type { LogReading } from "./log-reading";

export type OnRead = (managementCluster: string, indexKey: string) => void;

const byIdentity = (a: KubeObject, b: KubeObject): number =>
  compareText(a.metadata.name, b.metadata.name) ||
  compareText(groupOf(a.apiVersion), groupOf(b.apiVersion)) ||
  compareText(a.kind, b.kind) ||
  compareText(a.metadata.namespace ?? "", b.metadata.namespace ?? "");

/** Parsing an Event's times is slow, and each request about a cluster reads all of its Events. */
const readEventOnce = derived(readEvent);

/**
 * Reads the cache for the model and records each index key that it read, so that the engine knows when to run a rule
 * again. Lists are sorted, so that no result depends on the order in which objects arrived.
 */
export class CacheReader {
  private readonly indexKeys = new Set<string>();
  /** The members of the clusters that were read, and the namespaces. A change to an object in them is noticed already. */
  private readonly members = new Set<KubeObject>();
  private readonly namespaces = new Set<string>();

  constructor(
    private readonly cache: ObjectCache,
    private readonly fleet: readonly ObjectCache[] = [cache],
    private readonly onRead?: OnRead,
  ) {
    this.note(indexKey.syncStatus);
  }

  get managementCluster(): string {
    return this.cache.name;
  }

  get syncStatus(): SyncStatus {
    return this.cache.syncStatus;
  }

  get epoch(): object {
    return this.cache.epoch;
  }

  /** Readers of the other management clusters. */
  others(): CacheReader[] {
    const others = this.fleet.filter((cache) => cache !== this.cache);
    return others.map((cache) => new CacheReader(cache, this.fleet, this.onRead));
  }

  visibility(kind: GroupKind, namespace: string): Visibility {
    return visibilityOf(this.cache, kind, namespace);
  }

  /** Why a kind is not listed, with the right that is missing if that is the reason. */
  whyUnlisted(kind: GroupKind, namespace: string): string {
    return whyUnlisted(this.cache, kind, namespace);
  }

  syncStatusOf(kind: GroupKind, namespace?: string): KindSyncStatus | undefined {
    return this.cache.syncStatusOf(kind, namespace);
  }

  /** A reference takes its referrer's namespace, which is wrong where the kind turns out to be cluster-scoped. */
  resolve(ref: ObjectRef): ObjectRef {
    return this.cache.syncStatusOf(ref)?.namespaced === false ? { ...ref, namespace: "" } : ref;
  }

  get(ref: ObjectRef): KubeObject | undefined {
    const key = objectKey(ref);
    const object = this.cache.get(key);
    if (!object || !this.isCovered(object)) this.note(indexKey.object(key));
    return object;
  }

  /** Everything that names this cluster by label or by `spec.clusterName`, and the Cluster itself. */
  membersOf(namespace: string, name: string): KubeObject[] {
    const members = this.byIndex(indexKey.cluster(namespace, name));
    for (const member of members) this.members.add(member);
    return members;
  }

  /** Only a new sync status runs a rule again that read this. */
  namedClusters(): { namespace: string; name: string }[] {
    return this.cache.namedClusters();
  }

  /** Unsorted, and not recorded as read, so no rule may use it. */
  everything(): Iterable<KubeObject> {
    return this.cache.values();
  }

  ofKind(kind: GroupKind): KubeObject[] {
    return this.byIndex(indexKey.kind(kind));
  }

  /** The objects of a kind that have this name, in any namespace. */
  named(kind: GroupKind, name: string): KubeObject[] {
    this.note(indexKey.kindSpecs(kind));
    return this.cache
      .byIndex(indexKey.kind(kind))
      .filter(({ metadata }) => metadata.name === name)
      .sort(byIdentity);
  }

  /**
   * The objects of a kind that name no cluster, or one whose Cluster is absent. A rule that reads this is not run again
   * for the status of the others, which may be thousands.
   */
  withoutCluster(kind: GroupKind): KubeObject[] {
    for (const read of [kind, CLUSTER]) this.note(indexKey.kindSpecs(read));
    const clusters = new Set(this.cache.byIndex(indexKey.kind(CLUSTER)).map(clusterIndexKeyOf));
    const found = this.cache.byIndex(indexKey.kind(kind)).filter((object) => !clusters.has(clusterIndexKeyOf(object)));
    for (const object of found) this.note(indexKey.object(keyOf(object)));
    return found.sort(byIdentity);
  }

  /** A rule that reads this is not run again when only a status in the namespace changes. */
  inNamespace(namespace: string): KubeObject[] {
    this.namespaces.add(namespace);
    return this.byIndex(indexKey.namespace(namespace));
  }

  /** Records a read of `inNamespace`, for a caller that has kept what it derived from that by `epoch`. */
  dependOnNamespace(namespace: string): void {
    this.namespaces.add(namespace);
    this.note(indexKey.namespace(namespace));
  }

  ownedBy(owner: KubeObject, key = keyOf(owner)): KubeObject[] {
    const { uid, name } = owner.metadata;
    // An object left behind by an earlier owner of the same name is not this one's.
    const isOwner = (reference: { kind: string; name: string; apiVersion: string; uid?: string }) =>
      reference.kind === owner.kind &&
      reference.name === name &&
      groupOf(reference.apiVersion) === groupOf(owner.apiVersion) &&
      (!uid || !reference.uid || reference.uid === uid);
    const owned = this.cache.byIndex(indexKey.ownedBy(key));
    for (const object of [owner, ...owned]) if (!this.isCovered(object)) this.note(indexKey.object(keyOf(object)));
    return owned.filter((object) => object.metadata.ownerReferences?.some(isOwner)).sort(byIdentity);
  }

  eventsAbout(ref: ObjectRef): KubeEvent[] {
    const uid = this.get(ref)?.metadata.uid;
    return this.events(objectKey(ref)).filter(({ aboutUid }) => !uid || !aboutUid || aboutUid === uid);
  }

  /** Includes the Events of Machines that no longer exist. */
  eventsAboutMachinesOf({ namespace, name }: ObjectRef): KubeEvent[] {
    this.note(indexKey.object(machinesKey(namespace, name)));
    return this.events(machinesKey(namespace, name));
  }

  /** Nothing if no one has tried to read the log for this object, as with a dump. */
  logOf(ref: ObjectRef): LogReading | undefined {
    this.note(indexKey.logOf(objectKey(ref)));
    return this.cache.logs.get(objectKey(ref));
  }

  get awaitsLogs(): boolean {
    this.note(indexKey.firstLogRead);
    return this.cache.awaitsLogs;
  }

  private events(key: string): KubeEvent[] {
    return this.cache
      .byIndex(indexKey.eventsAbout(key))
      .sort(byIdentity)
      .flatMap((event) => readEventOnce(event) ?? []);
  }

  private byIndex(name: string): KubeObject[] {
    this.note(name);
    return this.cache.byIndex(name).sort(byIdentity);
  }

  private isCovered(object: KubeObject): boolean {
    if (this.members.has(object)) return true;
    return this.namespaces.has(object.metadata.namespace ?? "") && namespaceIndexKeyOf(object) !== undefined;
  }

  private note(name: string): void {
    if (this.indexKeys.has(name)) return;
    this.indexKeys.add(name);
    this.onRead?.(this.cache.name, name);
  }
}
