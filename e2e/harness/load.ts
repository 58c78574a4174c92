import { listAt, textAt } from "@/lib/kube/fields";
import { displayName, refTo } from "@/lib/kube/identity";
import { CRD } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { hasStatus, type AdminClient } from "./admin-client";
import { retry } from "./retry";

const isCrd = ({ kind }: KubeObject) => kind === CRD.kind;
const isWebhookConfiguration = ({ kind }: KubeObject) => kind.endsWith("WebhookConfiguration");

export async function ensureNamespace(client: AdminClient, name: string): Promise<void> {
  await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } }).catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
  });
}

/** Creates the CRD or brings it up to date, and waits until it is served. */
async function applyCrd(client: AdminClient, { apiVersion, kind, metadata, spec }: KubeObject): Promise<void> {
  const { name, labels, annotations } = metadata;
  const crd = { apiVersion, kind, metadata: { name, labels, annotations }, spec };
  await client.create(crd).catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
    return client.patch(crd, crd);
  });
  await retry(async () => {
    const established = listAt(await client.get(crd), "status.conditions").some(
      (condition) => textAt(condition, "type") === "Established" && textAt(condition, "status") === "True",
    );
    if (!established) throw new Error(`${name} is not established`);
  });
}

/** The server stamps creationTimestamp and deletionTimestamp itself, so both become the present. */
export async function loadObjects(client: AdminClient, objects: readonly KubeObject[]): Promise<void> {
  const byName = new Map(objects.map((object) => [displayName(refTo(object)), object]));
  const uids = new Map<KubeObject, Promise<string | undefined>>();

  function createOnce(object: KubeObject, dependants: KubeObject[] = []): Promise<string | undefined> {
    if (dependants.includes(object)) throw new Error(`${displayName(refTo(object))} owns itself`);
    const uid = uids.get(object) ?? create(object, [...dependants, object]);
    uids.set(object, uid);
    return uid;
  }

  async function create(object: KubeObject, dependants: KubeObject[]): Promise<string | undefined> {
    const { name, namespace, labels, annotations, finalizers, deletionTimestamp } = object.metadata;
    const ownerReferences = await Promise.all(
      (object.metadata.ownerReferences ?? []).map(async (reference) => {
        const owner = [namespace ?? "", ""].map((namespace) => byName.get(displayName({ ...reference, namespace })));
        const loaded = owner.find(Boolean);
        return loaded ? { ...reference, uid: await createOnce(loaded, dependants) } : reference;
      }),
    );
    const metadata = { name, namespace, labels, annotations, finalizers, ownerReferences };
    const created = await client.create({ ...object, metadata });
    if (object.status) await client.patchStatus(object, object.status);
    if (deletionTimestamp) await client.delete(object);
    return created.metadata.uid;
  }

  const namespaces = objects.map(({ kind, metadata }) => (kind === "Namespace" ? metadata.name : metadata.namespace));
  await Promise.all([...new Set(namespaces)].flatMap((name) => (name ? [ensureNamespace(client, name)] : [])));
  await Promise.all(objects.filter(isCrd).map((crd) => applyCrd(client, crd)));
  const ordinary = objects.filter((object) => !isCrd(object) && object.kind !== "Namespace");
  await Promise.all(ordinary.filter((object) => !isWebhookConfiguration(object)).map((object) => createOnce(object)));
  // Last, because nothing answers these webhooks, and they would refuse the other objects.
  await Promise.all(ordinary.filter(isWebhookConfiguration).map((object) => createOnce(object)));
}
