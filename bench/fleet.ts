// The benchmark's fleet: the demo's builders, filled out to the size of real objects.
import { buildCluster } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { crdsFor } from "@/lib/demo/crds";
import { digest, set, uuid, type Draft } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { buildProvider } from "@/lib/demo/provider";
import { isFields, textAt } from "@/lib/kube/fields";
import { hours } from "@/lib/kube/time";

export const MACHINES_PER_CLUSTER = 10;
export const CLUSTERS_PER_NAMESPACE = 50;

const KUBELET_FLAGS = [
  "cloud-provider",
  "eviction-hard",
  "kube-reserved",
  "system-reserved",
  "node-labels",
  "max-pods",
];

function fillOut(draft: ClusterDraft): void {
  for (const { machine, infrastructure, bootstrap } of [...draft.members, ...draft.workers]) {
    const { name } = machine.metadata;
    const addresses = ["InternalIP", "InternalDNS", "Hostname"].map((type) => ({
      type,
      address: `${name}.internal.example.com`,
    }));
    const nodeInfo = {
      architecture: "amd64",
      operatingSystem: "linux",
      osImage: "Ubuntu 24.04.2 LTS",
      kernelVersion: "6.8.0-1029-aws",
      bootID: uuid(`b${name}`),
      machineID: uuid(`m${name}`),
      systemUUID: uuid(`s${name}`),
      containerRuntimeVersion: "containerd://2.1.4",
      kubeletVersion: draft.options.version,
      kubeProxyVersion: "",
    };
    set(machine, {
      "status.addresses": addresses,
      "status.nodeInfo": nodeInfo,
      "status.lastUpdated": draft.ago(hours(9)),
    });
    set(infrastructure, {
      "status.addresses": addresses,
      "status.instanceState": "running",
      "spec.iamInstanceProfile": "nodes.example.com",
    });
    const nodeRegistration = {
      kubeletExtraArgs: KUBELET_FLAGS.map((flag) => ({ name: flag, value: digest(flag).repeat(4) })),
    };
    set(bootstrap, {
      "spec.joinConfiguration": { nodeRegistration },
      "spec.preKubeadmCommands": [`hostnamectl set-hostname ${name}`],
    });
    draft.remove(draft.find("Secret", name));
  }
}

/** Ten Machines, three objects each. Every fiftieth cluster has a blocked drain. */
export function benchCluster(index: number, site: string, now: number): ClusterDraft {
  const namespace = `team-${Math.floor(index / CLUSTERS_PER_NAMESPACE)}`;
  const name = `${site}-${index}`;
  const draft = buildCluster({ name, namespace, site, now, infrastructure: "AWS", workers: MACHINES_PER_CLUSTER - 3 });
  fillOut(draft);
  if (index % 50 === 49) blockDrain(draft, draft.worker(), hours(4));
  return draft;
}

export const benchProviders = (now: number) =>
  (["cluster-api", "bootstrap-kubeadm", "control-plane-kubeadm", "infrastructure-aws"] as const).map((name) =>
    buildProvider(name, { now }),
  );

function fieldSet(value: unknown): object {
  if (isFields(value))
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [`f:${key}`, fieldSet(field)]));
  const keyed = Array.isArray(value) ? value.filter((item) => textAt(item, "type") ?? textAt(item, "uid")) : [];
  return Object.fromEntries(
    keyed.map((item) => [`k:{"type":"${textAt(item, "type") ?? textAt(item, "uid")}"}`, fieldSet(item)]),
  );
}

/** What an API server adds, which is close to half of an object's bytes. */
export function withManagedFields(object: Draft): Draft {
  const { apiVersion, spec, status, metadata } = object;
  const { labels, annotations, finalizers, ownerReferences, creationTimestamp: time } = metadata;
  const entry = (fields: object) => ({
    manager: "manager",
    operation: "Update",
    apiVersion,
    time,
    fieldsType: "FieldsV1",
    fieldsV1: fieldSet(fields),
  });
  const managedFields = [
    entry({ metadata: { labels, annotations, finalizers, ownerReferences }, spec }),
    { ...entry({ status }), subresource: "status" },
  ];
  return set(object, {
    "metadata.managedFields": managedFields,
    "metadata.resourceVersion": String(parseInt(digest(metadata.name), 16)),
  });
}

/** kubectl leaves out managedFields unless asked. Its objects are then small, and Refloat keeps most of each. */
export type Shape = "padded" | "small";

/** One management cluster, as a dump of it would hold it. */
export function* benchObjects(clusters: number, site: string, now: number, shape: Shape = "padded"): Iterable<Draft> {
  yield* crdsFor("v1beta2");
  for (const provider of benchProviders(now)) yield* provider.objects;
  for (let index = 0; index < clusters; index++) {
    const { objects } = benchCluster(index, site, now);
    yield* shape === "padded" ? objects.map(withManagedFields) : objects;
  }
}
