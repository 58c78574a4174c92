import type { Change, FieldChange } from "@/lib/api/changes";
import { clusterIndexKeyOf, clusterOfIndexKey } from "@/lib/capi/cache/object-cache";
import { CLUSTER, CLUSTER_CLASS, isCapiGroup, MACHINE_DEPLOYMENT, MACHINE_POOL, PROVIDER } from "@/lib/capi/names";
import { idOf } from "@/lib/history/observation";
import { fieldsAt, isFields, listAt, textAt, timeAt } from "@/lib/kube/fields";
import { groupById } from "@/lib/kube/group-by";
import { displayName, groupOf, isKind, keyOf, refTo } from "@/lib/kube/identity";
import { DEPLOYMENT } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { latest, seconds, timestamp } from "@/lib/kube/time";
import { changedFields, specFieldsOf, type SpecFields } from "./spec-fields";

// Reads from an untrimmed object's managedFields who wrote a field.

/** Entries for the status subresource cannot have written a spec. Entries for `scale` can. */
const entriesOf = (untrimmed: unknown) =>
  listAt(untrimmed, "metadata.managedFields").filter((entry) => textAt(entry, "subresource") !== "status");

const lastWriteOf = (untrimmed: unknown): number | undefined =>
  latest(entriesOf(untrimmed).map((entry) => timeAt(entry, "time")));

/** The step of a path that a key of fieldsV1 stands for: `f:replicas`, or `k:{"name":"md-0"}` for a list's item. */
const stepOf = (key: string): string =>
  key.startsWith("f:") ? `.${key.slice(2)}` : `[${/^k:\{"(?:name|class)":"([^"]*)"\}$/.exec(key)?.[1]}]`;

/** `rest` is what remains of the path. A claim without children is on a whole value, such as an atomic list. */
function claims(owned: unknown, rest: string): boolean {
  if (!isFields(owned)) return false;
  if (rest === "" || Object.keys(owned).length === 0) return true;
  return Object.entries(owned).some(([key, below]) => {
    const step = stepOf(key);
    return (
      rest.startsWith(step) && /^(?:$|[.[])/.test(rest.slice(step.length)) && claims(below, rest.slice(step.length))
    );
  });
}

/**
 * The manager that owns a field and wrote last. If none has written since `notBefore`, the change only removed
 * something, and Kubernetes does not record who did that.
 */
function managerOf(untrimmed: unknown, field: string, notBefore: number): { name: string; at?: number } | undefined {
  const owners = entriesOf(untrimmed).flatMap((entry) => {
    const [name, at, owned] = [textAt(entry, "manager"), timeAt(entry, "time"), fieldsAt(entry, "fieldsV1")];
    const isOwner = owned && Object.keys(owned).length > 0 && claims(owned, `.${field}`);
    // A write through the scale subresource, as by an autoscaler, is recorded without a time.
    return name && isOwner && (at ?? notBefore) >= notBefore ? [{ name, at }] : [];
  });
  return owners.sort((a, b) => (b.at ?? 0) - (a.at ?? 0))[0];
}

const MAX_FIELDS = 20;

/** `clusterctl upgrade` deletes these and creates them again, so they are compared across that. */
const isProvider = (object: KubeObject): boolean => isKind(object, PROVIDER) || isKind(object, DEPLOYMENT);

const isBlueprint = (object: KubeObject): boolean => isKind(object, CLUSTER_CLASS) || object.kind.endsWith("Template");

const isTracked = (object: KubeObject): boolean =>
  isProvider(object) ||
  isBlueprint(object) ||
  [CLUSTER, MACHINE_DEPLOYMENT, MACHINE_POOL].some((kind) => isKind(object, kind)) ||
  (isCapiGroup(groupOf(object.apiVersion)) && object.kind.endsWith("ControlPlane"));

/** Controllers report through these fields: once while a cluster is created, or as a pool's servers come and go. */
const isReport = ({ field, from }: FieldChange): boolean =>
  field === "spec.providerIDList" ||
  (from === undefined && /^spec\.(?:infrastructureRef|controlPlaneRef|controlPlaneEndpoint)\./.test(field)) ||
  (field.startsWith("spec.controlPlaneEndpoint.") && (from === "" || from === "0"));

interface Seen extends SpecFields, Pick<KubeObject["metadata"], "uid" | "generation"> {
  apiVersion: string;
  lastWrite?: number;
}

function see(object: KubeObject, untrimmed: unknown): Seen {
  const root = isKind(object, PROVIDER) ? "version" : "spec";
  const { paths, values } = specFieldsOf(root, isFields(untrimmed) ? untrimmed[root] : undefined, object[root]);
  const { uid, generation } = object.metadata;
  return { paths, values, uid, generation, apiVersion: object.apiVersion, lastWrite: lastWriteOf(untrimmed) };
}

/** Compares each version of one management cluster's Clusters, classes, groups, templates and providers with the last. */
export class ChangeTracker {
  private readonly seen = new Map<string, Seen>();

  constructor(private readonly managementCluster: string) {}

  /** One change for each field manager. The first version of an object gives none. */
  put(object: KubeObject, untrimmed: unknown, now: number): Change[] {
    if (!isTracked(object)) return [];
    const key = keyOf(object);
    const before = this.seen.get(key);
    const { uid, generation, resourceVersion } = object.metadata;
    const isSameObject = before?.uid === uid;
    const isSameVersion = before?.apiVersion === object.apiVersion;
    // Only a live source gives `untrimmed`, and only an API server raises the generation with each change of a spec.
    if (untrimmed && isSameObject && isSameVersion && generation && before?.generation === generation) return [];
    const after = see(object, untrimmed ?? object);
    this.seen.set(key, after);
    // In another API version the same spec has other fields.
    if (!before || !isSameVersion || !(isSameObject || isProvider(object))) return [];

    // Times in managedFields are whole seconds, so only a write that follows at once can have the time of the last.
    const { lastWrite = 0 } = before;
    const notBefore = now - lastWrite < seconds(10) ? lastWrite : lastWrite + 1;
    const fields = changedFields(before, after)
      .filter((field) => !isReport(field))
      .map((change) => ({ change, manager: managerOf(untrimmed, change.field, notBefore) }));
    return [...groupById(fields, ({ manager }) => manager?.name ?? "").values()].map((group) => {
      const { manager } = group[0];
      return {
        ...this.about(object, manager?.at, now, untrimmed ? generation : resourceVersion, manager?.name),
        operation: "update",
        manager: manager?.name,
        fields: group.slice(0, MAX_FIELDS).map(({ change }) => change),
      };
    });
  }

  remove(object: KubeObject, now: number): Change[] {
    if (!isTracked(object) || isProvider(object)) return [];
    this.seen.delete(keyOf(object));
    return isBlueprint(object)
      ? [{ ...this.about(object, undefined, now, "deleted"), operation: "delete", fields: [] }]
      : [];
  }

  /** Every replica derives the same id, so the change is stored once. */
  private about(
    object: KubeObject,
    at: number | undefined,
    now: number,
    ...version: unknown[]
  ): Omit<Change, "operation" | "fields"> {
    const cluster = clusterOfIndexKey(clusterIndexKeyOf(object) ?? "");
    return {
      id: idOf(keyOf(object), object.metadata.uid, ...version),
      at: timestamp(at ?? now),
      atIsUpperBound: at === undefined || undefined,
      managementCluster: this.managementCluster,
      object: displayName(refTo(object)),
      cluster: cluster && `${cluster.namespace}/${cluster.name}`,
    };
  }
}
