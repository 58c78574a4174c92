// Builders change their objects in place. Sources then take them through `trim`, like any other object.
import { listAt, textAt } from "@/lib/kube/fields";
import { groupOf } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { timestamp } from "@/lib/kube/time";
import { apiVersionOf, followsCore, generationOf, type Generation, type Release } from "./kinds";

export type Draft = KubeObject;

/** Sets dotted paths, making their parents as needed. `undefined` removes a field. */
export function set(object: Draft, fields: Record<string, unknown>): Draft {
  for (const [path, value] of Object.entries(fields)) {
    const steps = path.split(".");
    const last = steps.pop() ?? path;
    const parent = steps.reduce<Record<string, unknown>>(
      (fields, step) => (fields[step] ??= {}) as Record<string, unknown>,
      object,
    );
    if (value === undefined) delete parent[last];
    else parent[last] = value;
  }
  return object;
}

export function annotate(object: Draft, key: string, value = ""): void {
  object.metadata.annotations = { ...object.metadata.annotations, [key]: value };
}

export function label(object: Draft, key: string, value = ""): void {
  object.metadata.labels = { ...object.metadata.labels, [key]: value };
}

/** Eight hex digits that look random and depend only on the text (FNV-1a). */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function uuid(text: string): string {
  const digits = [1, 2, 3, 4].map((salt) => digest(`${salt}${text}`)).join("");
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

interface ConditionDetail {
  /** How long ago it changed. */
  ago: number;
  message?: string;
  severity?: "Error" | "Warning" | "Info";
}

export interface Placement {
  release: Release;
  now: number;
  namespace: string;
  /** Tells apart the UIDs and provider IDs of namesakes. */
  site: string;
}

/** The objects of one namespace at one moment, written as one release of Cluster API writes them. */
export class Drafts {
  readonly objects: Draft[] = [];
  readonly generation: Generation;

  constructor(readonly placement: Placement) {
    this.generation = generationOf(placement.release);
  }

  ago(duration: number): string {
    return timestamp(this.placement.now - duration);
  }

  /** The first value in the v1beta1 API, the second in v1beta2. */
  either<T>(v1beta1: T, v1beta2: T): T {
    return this.generation === "v1beta1" ? v1beta1 : v1beta2;
  }

  add(kind: string, name: string, { age, owner }: { age: number; owner?: Draft }, fields = {}): Draft {
    const { namespace, site } = this.placement;
    const uid = uuid(`${site}/${kind}/${namespace}/${name}`);
    const object: Draft = {
      apiVersion: apiVersionOf(kind, this.generation),
      kind,
      metadata: { name, namespace, uid, generation: 1, creationTimestamp: this.ago(age) },
    };
    if (owner) {
      const { apiVersion, kind, metadata } = owner;
      object.metadata.ownerReferences = [
        { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true },
      ];
    }
    this.objects.push(object);
    return set(object, fields);
  }

  remove(...objects: (Draft | undefined)[]): void {
    for (const object of objects) {
      if (object && this.objects.includes(object)) this.objects.splice(this.objects.indexOf(object), 1);
    }
  }

  /** A reference in the form that the core's API generation uses. */
  ref(kind: string, name: string, generation = this.generation): object {
    const apiVersion = apiVersionOf(kind, this.generation);
    return generation === "v1beta1" ? { apiVersion, kind, name } : { apiGroup: groupOf(apiVersion), kind, name };
  }

  /** The path under which an object keeps its v1beta1 status fields. */
  oldStatus(object: Draft): string {
    return followsCore(object.kind) && this.generation === "v1beta2" ? "status.deprecated.v1beta1" : "status";
  }

  /** Sets v1beta1 conditions, given as `Type`, which is True, or `Type=Status/Reason`. */
  oldConditions(object: Draft, conditions: string[], { ago, message, severity }: ConditionDetail): void {
    this.write(object, `${this.oldStatus(object)}.conditions`, conditions, (status, reason) => ({
      ...(status === "False" && { severity: severity ?? "Warning" }),
      ...(reason && { reason }),
      ...(message && { message }),
      lastTransitionTime: this.ago(ago),
    }));
  }

  /** Sets v1beta2 conditions, where the release and the kind have them. */
  newConditions(object: Draft, conditions: string[], { ago, message = "" }: ConditionDetail): void {
    if (this.placement.release === "v1.6" || !followsCore(object.kind)) return;
    const path = this.either("status.v1beta2.conditions", "status.conditions");
    this.write(object, path, conditions, (_, reason, type) => ({
      reason: reason ?? type,
      message,
      lastTransitionTime: this.ago(ago),
    }));
  }

  private write(
    object: Draft,
    path: string,
    conditions: string[],
    detail: (status: string, reason: string | undefined, type: string) => object,
  ): void {
    const list = [...listAt(object, path)];
    for (const condition of conditions) {
      const [type = "", status = "True", reason] = condition.split(/[=/]/);
      const index = list.findIndex((existing) => textAt(existing, "type") === type);
      list[index < 0 ? list.length : index] = { type, status, ...detail(status, reason, type) };
    }
    set(object, { [path]: list });
  }

  event(about: Draft, reason: string, message: string, { ago = 0, type = "Warning", count = 1 } = {}): Draft {
    const { apiVersion, kind, metadata } = about;
    const name = `${metadata.name}.${digest(`${reason}${message}${ago}`)}`;
    return this.add(
      "Event",
      name,
      { age: ago },
      {
        apiVersion: "v1",
        involvedObject: { apiVersion, kind, namespace: metadata.namespace, name: metadata.name, uid: metadata.uid },
        type,
        reason,
        message,
        count,
        firstTimestamp: this.ago(ago),
        lastTimestamp: this.ago(ago),
      },
    );
  }
}
