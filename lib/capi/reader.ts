import { compareText } from "@/lib/api/words";
import { readEvent, type KubeEvent } from "@/lib/kube/events";
import { groupOf, keyOf, objectKey, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { KindSight, Sight } from "@/lib/kube/sight";
import { clusterTopicOf, machinesKey, namespaceTopicOf, topic, type Inventory } from "./inventory";
import { visibilityOf, type Visibility } from "./visibility";

export type OnRead = (managementCluster: string, topic: string) => void;

const byIdentity = (a: KubeObject, b: KubeObject): number =>
  compareText(a.metadata.name, b.metadata.name) || compareText(keyOf(a), keyOf(b));

/**
 * How the model reads a management cluster. It reports each topic that it reads, and that is all the engine needs to
 * know when to run a rule again. Lists come sorted, so that no result depends on the order of arrival.
 */
export class Reader {
  private readonly topics = new Set<string>();

  constructor(
    private readonly inventory: Inventory,
    private readonly fleet: readonly Inventory[] = [inventory],
    private readonly onRead?: OnRead,
  ) {
    this.note(topic.sight);
  }

  get managementCluster(): string {
    return this.inventory.name;
  }

  get sight(): Sight {
    return this.inventory.sight;
  }

  get epoch(): object {
    return this.inventory.epoch;
  }

  /** Readers of the other management clusters. */
  others(): Reader[] {
    const others = this.fleet.filter((inventory) => inventory !== this.inventory);
    return others.map((inventory) => new Reader(inventory, this.fleet, this.onRead));
  }

  visibility(kind: GroupKind, namespace: string): Visibility {
    return visibilityOf(this.inventory, kind, namespace);
  }

  sightOf(kind: GroupKind, namespace?: string): KindSight | undefined {
    return this.inventory.sightOf(kind, namespace);
  }

  /** A reference takes its referrer's namespace, which is wrong where the kind turns out to be cluster-scoped. */
  resolve(ref: ObjectRef): ObjectRef {
    return this.inventory.sightOf(ref)?.namespaced === false ? { ...ref, namespace: "" } : ref;
  }

  get(ref: ObjectRef): KubeObject | undefined {
    const key = objectKey(ref);
    const object = this.inventory.get(key);
    if (!object || !this.isCovered(object)) this.note(topic.object(key));
    return object;
  }

  /** Everything that names this cluster by label or by `spec.clusterName`, and the Cluster itself. */
  membersOf(namespace: string, name: string): KubeObject[] {
    return this.shelf(topic.cluster(namespace, name));
  }

  ofKind(kind: GroupKind): KubeObject[] {
    return this.shelf(topic.kind(kind));
  }

  /** Whoever reads this is not run again when only a status in the namespace changes. */
  inNamespace(namespace: string): KubeObject[] {
    return this.shelf(topic.namespace(namespace));
  }

  ownedBy(owner: KubeObject): KubeObject[] {
    const { uid, name } = owner.metadata;
    // An object left behind by an earlier owner of the same name is not this one's.
    const isOwner = (reference: { kind: string; name: string; apiVersion: string; uid?: string }) =>
      reference.kind === owner.kind &&
      reference.name === name &&
      groupOf(reference.apiVersion) === groupOf(owner.apiVersion) &&
      (!uid || !reference.uid || reference.uid === uid);
    const owned = this.inventory.shelf(topic.ownedBy(keyOf(owner)));
    for (const object of [owner, ...owned]) if (!this.isCovered(object)) this.note(topic.object(keyOf(object)));
    return owned.filter((object) => object.metadata.ownerReferences?.some(isOwner)).sort(byIdentity);
  }

  eventsAbout(ref: ObjectRef): KubeEvent[] {
    const uid = this.get(ref)?.metadata.uid;
    return this.events(objectKey(ref)).filter(({ aboutUid }) => !uid || !aboutUid || aboutUid === uid);
  }

  /** Those that are gone included. */
  eventsAboutMachinesOf({ namespace, name }: ObjectRef): KubeEvent[] {
    this.note(topic.object(machinesKey(namespace, name)));
    return this.events(machinesKey(namespace, name));
  }

  private events(key: string): KubeEvent[] {
    return this.inventory
      .shelf(topic.eventsAbout(key))
      .sort(byIdentity)
      .flatMap((event) => readEvent(event) ?? []);
  }

  private shelf(name: string): KubeObject[] {
    this.note(name);
    return this.inventory.shelf(name).sort(byIdentity);
  }

  private isCovered(object: KubeObject): boolean {
    return this.topics.has(clusterTopicOf(object) ?? "") || this.topics.has(namespaceTopicOf(object) ?? "");
  }

  private note(name: string): void {
    this.topics.add(name);
    this.onRead?.(this.inventory.name, name);
  }
}
