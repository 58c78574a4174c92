import { isTrue, readConditions, type Condition } from "@/lib/kube/conditions";
import { asTime, fieldsAt, flagAt, numberAt, timeAt } from "@/lib/kube/fields";
import { groupOf, objectKey, versionOf, type ObjectRef } from "@/lib/kube/identity";
import { memoize } from "@/lib/kube/memoize";
import { hasAnnotation, type KubeObject } from "@/lib/kube/object";
import { earliest } from "@/lib/kube/time";
import { ANNOTATION, CAPI_GROUP } from "../names";
import { providerOf } from "../providers";
import { readFailure, type Failure } from "./failure";

/** A reference and its target. `unknown` means that the kind cannot be read or is not in the dump, so it may exist. */
export interface Link<Target extends Resource = Resource> {
  ref: ObjectRef;
  state: "found" | "missing" | "unknown";
  target?: Target;
}

const isV1beta2OrLater = memoize((apiVersion: string) => !/^v1(alpha|beta1$)/.test(versionOf(apiVersion)));

/** Any object, read the same way in both API generations. */
export class Resource implements ObjectRef {
  // `declare` avoids class field initializers, which are slow when many subclasses share them (5% of a diagnosis).
  declare readonly object: KubeObject;
  declare readonly group: string;
  declare readonly kind: string;
  declare readonly namespace: string;
  declare readonly name: string;
  declare readonly key: string;
  declare parent?: Resource;
  declare readonly children: Resource[];
  /** The references that give this object its children. */
  declare readonly links: Link[];
  /** What `perResource` has computed. */
  declare derived?: unknown[];
  declare private parsedConditions?: Condition[];

  constructor(object: KubeObject) {
    this.object = object;
    this.group = groupOf(object.apiVersion);
    this.kind = object.kind;
    this.namespace = object.metadata.namespace ?? "";
    this.name = object.metadata.name;
    this.key = objectKey(this);
    this.parent = undefined;
    this.children = [];
    this.links = [];
    this.derived = undefined;
    this.parsedConditions = undefined;
  }

  /** Whether it has the v1beta2 layout. A provider may call its own API v1beta2 and still have the old one. */
  get isModern(): boolean {
    const followsCore = this.group === CAPI_GROUP || providerOf(this).followsCoreVersions;
    if (followsCore) return isV1beta2OrLater(this.object.apiVersion);
    return fieldsAt(this.object, "status.deprecated.v1beta1") !== undefined;
  }

  /** Both families, v1beta2 first: each holds details that the other drops. */
  get conditions(): readonly Condition[] {
    if (this.parsedConditions) return this.parsedConditions;
    const { status } = this.object;
    const all = readConditions(status?.v1beta2, "conditions", "v1beta2");
    readConditions(status, "conditions", this.isModern ? "v1beta2" : "v1beta1", all);
    return (this.parsedConditions = readConditions(status?.deprecated, "v1beta1.conditions", "v1beta1", all));
  }

  conditionsOf(...types: string[]): Condition[] {
    return this.conditions.filter(({ type }) => types.includes(type));
  }

  get createdAt(): number | undefined {
    return asTime(this.object.metadata.creationTimestamp);
  }

  get isDeleting(): boolean {
    return this.object.metadata.deletionTimestamp !== undefined;
  }

  get deletingSince(): number | undefined {
    if (!this.isDeleting) return undefined;
    const reported = this.conditionsOf("Deleting").find(isTrue)?.since;
    return earliest([timeAt(this.object, "metadata.deletionTimestamp"), reported]);
  }

  /** Paused by its own field or annotation. Any value of the annotation pauses, even "false". */
  get isPaused(): boolean {
    return hasAnnotation(this.object, ANNOTATION.paused);
  }

  get failure(): Failure | undefined {
    return failureOf(this);
  }

  /** The contract's flag that provisioning has finished. It stays true afterwards, so it does not prove health. */
  get isProvisioned(): boolean | undefined {
    return (
      flagAt(this.object, "status.initialization.provisioned") ??
      flagAt(this.object, "status.initialization.dataSecretCreated") ??
      flagAt(this.object, "status.initialization.controlPlaneInitialized") ??
      flagAt(this.object, "status.ready")
    );
  }

  get isBehindItsSpec(): boolean {
    const observed = numberAt(this.object, "status.observedGeneration");
    return observed !== undefined && observed < (this.object.metadata.generation ?? 0);
  }

  /** This object, its parent, and so on up to the Cluster. */
  get ownerChain(): Resource[] {
    const chain: Resource[] = [this];
    for (let owner = this.parent; owner; owner = owner.parent) chain.push(owner);
    return chain;
  }

  /** This object and everything below it. */
  get subtree(): Resource[] {
    const all: Resource[] = [this];
    for (const resource of all) all.push(...resource.children);
    return all;
  }
}

let slots = 0;

/**
 * Computes once what several rules derive from an object and its tree. A model never changes: a new one is built instead.
 * A WeakMap would keep each model alive until a full garbage collection.
 */
export function perResource<Subject extends Resource, Value>(
  compute: (resource: Subject) => Value,
): (resource: Subject) => Value {
  const slot = slots++;
  return (resource) => {
    const derived = (resource.derived ??= new Array<unknown>(slots));
    // Null stands for a result of undefined.
    if (derived[slot] === undefined) derived[slot] = compute(resource) ?? null;
    return (derived[slot] ?? undefined) as Value;
  };
}

const failureOf = perResource((resource) => {
  const failure = readFailure(resource.object);
  return failure && !providerOf(resource).errorFields.includes(`${failure.path}.failureMessage`) ? failure : undefined;
});
