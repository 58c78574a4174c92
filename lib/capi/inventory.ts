import { isDeepStrictEqual } from "node:util";
import { isEvent, readEvent } from "@/lib/kube/events";
import { textAt } from "@/lib/kube/fields";
import { groupOf, isKind, keyOf, kindKey, objectKey, refTo, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { DEPLOYMENT, ENDPOINT_SLICE, LEASE, POD, SERVICE } from "@/lib/kube/kinds";
import { labelOf, type KubeObject } from "@/lib/kube/object";
import { CONNECTING, type KindSight, type Sight } from "@/lib/kube/sight";
import { CLUSTER, LABEL } from "./names";

/** A topic names a slice of the inventory. Readers note the topics that they read, and changes name those they touch. */
export const topic = {
  object: (key: string) => `object ${key}`,
  cluster: (namespace: string, name: string) => `cluster ${namespace}/${name}`,
  kind: (kind: GroupKind) => `kind ${kindKey(kind)}`,
  /** Touched by metadata and spec, not by status: what a namespace holds changes far less often than how it fares. */
  namespace: (namespace: string) => `namespace ${namespace}`,
  ownedBy: (key: string) => `owned ${key}`,
  eventsAbout: (key: string) => `events ${key}`,
  sight: "sight",
};

export function clusterOfTopic(name: string): { namespace: string; name: string } | undefined {
  if (!name.startsWith("cluster ")) return undefined;
  const slash = name.indexOf("/");
  return { namespace: name.slice("cluster ".length, slash), name: name.slice(slash + 1) };
}

export function clusterTopicOf(object: KubeObject): string | undefined {
  const name = isKind(object, CLUSTER)
    ? object.metadata.name
    : (textAt(object, "spec.clusterName") ?? labelOf(object, LABEL.clusterName));
  return name === undefined ? undefined : topic.cluster(object.metadata.namespace ?? "", name);
}

const WORKLOADS = [POD, SERVICE, DEPLOYMENT, ENDPOINT_SLICE, LEASE];

/** The providers' own workloads are left out: a Lease has a new spec every two seconds. */
export const namespaceTopicOf = (object: KubeObject): string | undefined =>
  WORKLOADS.some((kind) => isKind(object, kind)) ? undefined : topic.namespace(object.metadata.namespace ?? "");

const ownerKeysOf = ({ metadata }: KubeObject): string[] =>
  (metadata.ownerReferences ?? []).map(({ apiVersion, kind, name }) =>
    objectKey({ group: groupOf(apiVersion), kind, namespace: metadata.namespace ?? "", name }),
  );

export const machinesKey = (namespace: string, owner: string): string => `machines ${namespace}/${owner}`;

function subjectKeysOf(event: KubeObject): string[] {
  const about = readEvent(event)?.about;
  if (!about) return [];
  // A Machine's Events outlive it, and then only its name says whose it was.
  const formerOwner = about.kind === "Machine" ? [machinesKey(about.namespace, about.name.replace(/-[^-]*$/, ""))] : [];
  return [objectKey(about), ...formerOwner];
}

function shelvesOf(object: KubeObject): string[] {
  if (isEvent(object)) return subjectKeysOf(object).map(topic.eventsAbout);
  const cluster = clusterTopicOf(object);
  const shelves = [topic.kind(refTo(object)), namespaceTopicOf(object), cluster].filter((shelf) => shelf !== undefined);
  return shelves.concat(ownerKeysOf(object).map(topic.ownedBy));
}

const shapeOf = ({ metadata, spec }: KubeObject) => [{ ...metadata, resourceVersion: undefined }, spec];

/** One management cluster's objects, indexed. Each change answers with the topics that it touched. */
export class Inventory {
  private readonly objects = new Map<string, KubeObject>();
  // Most shelves hold one object, and a Set for each would double the memory of a large fleet.
  private readonly shelves = new Map<string, KubeObject | Set<KubeObject>>();
  /** By kind, then by namespace. The empty namespace stands for all. */
  private sightByKind = new Map<string, Map<string, KindSight>>();
  sight: Sight = CONNECTING;
  /** A key for caches. It is replaced with the sight, and when an object changes beyond its status. */
  epoch: object = {};

  constructor(readonly name: string) {}

  get(key: string): KubeObject | undefined {
    return this.objects.get(key);
  }

  all(): KubeObject[] {
    return [...this.objects.values()];
  }

  shelf(name: string): KubeObject[] {
    const shelf = this.shelves.get(name);
    return shelf instanceof Set ? [...shelf] : shelf ? [shelf] : [];
  }

  /** Without a namespace: in any. */
  sightOf(kind: GroupKind, namespace?: string): KindSight | undefined {
    const sights = this.sightByKind.get(kindKey(kind));
    return namespace === undefined ? sights?.values().next().value : (sights?.get("") ?? sights?.get(namespace));
  }

  see(sight: Sight): string[] {
    this.sight = sight;
    this.epoch = {};
    this.sightByKind = new Map();
    for (const kind of sight.kinds) {
      const sights = this.sightByKind.get(kindKey(kind)) ?? new Map<string, KindSight>();
      this.sightByKind.set(kindKey(kind), sights.set(kind.namespace ?? "", kind));
    }
    return [topic.sight];
  }

  put(object: KubeObject): string[] {
    const key = keyOf(object);
    const before = this.objects.get(key);
    if (before) this.unshelve(before);
    this.objects.set(key, object);
    this.shelve(object);
    // Until the first report nothing has been diagnosed, and that report touches everything.
    if (this.sight.state === "connecting") return [];
    const reshaped = !before || !isDeepStrictEqual(shapeOf(before), shapeOf(object));
    return before && reshaped
      ? [...this.touch(before, true), ...this.touch(object, true)]
      : this.touch(object, reshaped);
  }

  remove(ref: ObjectRef): string[] {
    const object = this.objects.get(objectKey(ref));
    if (!object) return [];
    this.objects.delete(objectKey(ref));
    this.unshelve(object);
    return this.touch(object, true);
  }

  /** A change also touches the object's owners, or an Event's subject, so that reading those needs no more topics. */
  private touch(object: KubeObject, reshaped: boolean): string[] {
    if (reshaped) this.epoch = {};
    const event = isEvent(object);
    const topics = event ? [] : [topic.kind(refTo(object))];
    const namespace = reshaped && !event && namespaceTopicOf(object);
    if (namespace) topics.push(namespace);
    for (const key of event ? subjectKeysOf(object) : [keyOf(object), ...ownerKeysOf(object)]) {
      topics.push(topic.object(key));
      const related = this.objects.get(key);
      const cluster = related && clusterTopicOf(related);
      if (cluster) topics.push(cluster);
    }
    const cluster = clusterTopicOf(object);
    return cluster ? [...topics, cluster] : topics;
  }

  private shelve(object: KubeObject): void {
    for (const name of shelvesOf(object)) {
      const shelf = this.shelves.get(name);
      if (shelf instanceof Set) shelf.add(object);
      else this.shelves.set(name, shelf ? new Set([shelf, object]) : object);
    }
  }

  private unshelve(object: KubeObject): void {
    for (const name of shelvesOf(object)) {
      const shelf = this.shelves.get(name);
      if (shelf instanceof Set) shelf.delete(object);
      if (!(shelf instanceof Set) || shelf.size === 0) this.shelves.delete(name);
    }
  }
}
