import type { GroupKind } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import type { Sink } from "../../source";

export type ObjectSink = Pick<Sink, "put" | "remove">;

const idOf = ({ metadata }: KubeObject) => `${metadata.namespace ?? ""}/${metadata.name}`;

/** The names and versions that a sink holds of one collection: enough to tell what a relist changed. */
export class KnownObjects {
  private readonly versions = new Map<string, string | undefined>();

  constructor(
    private readonly kind: GroupKind,
    private readonly sink: ObjectSink,
  ) {}

  put(object: KubeObject, untrimmed?: unknown): void {
    const id = idOf(object);
    const version = object.metadata.resourceVersion;
    if (version !== undefined && this.versions.get(id) === version) return;
    this.sink.put(object, untrimmed);
    this.versions.set(id, version);
  }

  remove(object: KubeObject): void {
    this.removeId(idOf(object));
  }

  /** Delivers a whole list, and then removes what it lacked. A list that fails removes nothing. */
  async replace<T>(list: (put: ObjectSink["put"]) => Promise<T>): Promise<T> {
    const unseen = new Set(this.versions.keys());
    const result = await list((object, untrimmed) => {
      unseen.delete(idOf(object));
      this.put(object, untrimmed);
    });
    for (const id of unseen) this.removeId(id);
    return result;
  }

  /** Under a changed CRD an object may read differently, though it has the same resourceVersion. */
  forgetVersions(): void {
    for (const id of this.versions.keys()) this.versions.set(id, undefined);
  }

  clear(): void {
    for (const id of this.versions.keys()) this.removeId(id);
  }

  private removeId(id: string): void {
    if (!this.versions.has(id)) return;
    const [namespace = "", name = ""] = id.split("/");
    this.sink.remove({ group: this.kind.group, kind: this.kind.kind, namespace, name });
    this.versions.delete(id);
  }
}
