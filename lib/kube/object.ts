import type { V1ObjectMeta, V1OwnerReference } from "@kubernetes/client-node";

export type Fields = Readonly<Record<string, unknown>>;

export type OwnerReference = Pick<V1OwnerReference, "apiVersion" | "kind" | "name" | "controller"> & { uid?: string };

/** A managedFields entry, cut down to its claims on `spec.paused`, `spec.replicas` and the Kubernetes version. */
export interface FieldClaim {
  manager: string;
  time?: string;
  fieldsV1: { "f:spec": Record<string, Fields> };
}

type Unchanged = "namespace" | "uid" | "resourceVersion" | "generation" | "labels" | "annotations" | "finalizers";

/** The library types a timestamp as a Date. Here it stays the text that the API server sent. */
export interface Metadata extends Pick<V1ObjectMeta, Unchanged> {
  name: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  ownerReferences?: OwnerReference[];
  managedFields?: FieldClaim[];
}

/**
 * An object as `trim` leaves it. Its metadata has the types given here. Anything else may hold any JSON,
 * so it is read through `fields.ts`. Objects are replaced, never changed.
 */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: Fields;
  status?: Fields;
  [field: string]: unknown;
}

export const labelOf = (object: KubeObject, key: string): string | undefined => object.metadata.labels?.[key];

export const annotationOf = (object: KubeObject, key: string): string | undefined => object.metadata.annotations?.[key];

export const hasLabel = (object: KubeObject, key: string): boolean => labelOf(object, key) !== undefined;

export const hasAnnotation = (object: KubeObject, key: string): boolean => annotationOf(object, key) !== undefined;

/** A claim keeps nothing but the version below `topology` and `template`. */
const CLAIM_KEYS = {
  paused: ["f:paused"],
  replicas: ["f:replicas"],
  template: ["f:infrastructureRef"],
  topology: ["f:topology"],
  version: ["f:version", "f:topology", "f:template"],
};

/** The field manager that last set a spec field. Its time is that of its last change to any field. */
export function claimOn(object: KubeObject, field: keyof typeof CLAIM_KEYS): FieldClaim | undefined {
  return object.metadata.managedFields
    ?.filter((claim) => CLAIM_KEYS[field].some((key) => key in claim.fieldsV1["f:spec"]))
    .toSorted((a, b) => (a.time ?? "").localeCompare(b.time ?? ""))
    .at(-1);
}
