// A cluster that lost objects in a failed move only looks paused. These checks need just one management cluster.
import { count } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { MachineDeployment, MachineGroup, MachinePool } from "@/lib/capi/model/machine-group";
import type { Resource } from "@/lib/capi/model/resource";
import { ANNOTATION } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import { numberAt, textAt } from "@/lib/kube/fields";
import { keyOf, sameKind, type ObjectRef } from "@/lib/kube/identity";
import { SECRET } from "@/lib/kube/kinds";
import { hasAnnotation, type KubeObject } from "@/lib/kube/object";

/** clusterctl cuts a Secret's name at its last hyphen, so `apiserver-etcd-client` never matches. */
export const SECRET_PURPOSES = ["kubeconfig", "ca", "etcd", "sa", "proxy"];

const secretRef = ({ namespace }: Cluster, name: string): ObjectRef => ({ ...SECRET, namespace, name });

/** The Cluster, all that it owns at any depth, and the Secrets that belong to it by name. */
export function objectsOfCluster(cluster: Cluster): KubeObject[] {
  const { reader, name } = cluster;
  const named = SECRET_PURPOSES.flatMap((purpose) => reader.get(secretRef(cluster, `${name}-${purpose}`)) ?? []);
  const found = new Map(
    [...cluster.resources.map(({ object }) => object), ...named].map((object) => [keyOf(object), object]),
  );
  for (const owner of found.values()) for (const object of reader.ownedBy(owner)) found.set(keyOf(object), object);
  return [...found.values()];
}

const isMarked = (object: KubeObject): boolean => hasAnnotation(object, ANNOTATION.deleteForMove);

export const markedForDeletion = (cluster: Cluster): KubeObject[] => objectsOfCluster(cluster).filter(isMarked);

function shortfallOf(group: MachineGroup, cluster: Cluster): string[] {
  if (group instanceof MachinePool || (group instanceof ControlPlane && group.isManaged)) return [];
  const { kind, name, replicas, desired = 0, machines } = group;
  if (machines.length < replicas)
    return [`${kind} ${name} counted ${count(replicas, "Machine")} and has ${machines.length}`];
  // clusterctl copies no status. An endpoint shows that the cluster has run before, so its Machines should be here.
  const isCopy = numberAt(group.object, "status.replicas") === undefined && cluster.endpoint !== undefined;
  const isTop = group instanceof MachineDeployment || group === cluster.controlPlane?.target;
  return isCopy && isTop && desired > 0 && machines.length === 0
    ? [`${kind} ${name} wants ${count(desired, "Machine")} and has none`]
    : [];
}

/** A provider's child object that no reference names. A move copies it last and deletes it first, so it is often lost. */
function missingBelow(resource: Resource, { reader }: Cluster): string[] {
  const below = providerOf(resource).createsBelow?.[resource.kind];
  // An older release of the provider has no such kind.
  if (!below || reader.syncStatusOf(below, resource.namespace)?.state !== "listed") return [];
  const hasServer =
    textAt(resource.object, "spec.providerID") &&
    !resource.failure &&
    !resource.ownerChain.some(({ isDeleting }) => isDeleting);
  return hasServer && !resource.children.some((child) => sameKind(child, below))
    ? [`The ${below.kind} of ${resource.kind} ${resource.name} is missing`]
    : [];
}

/** Each part that should be here and is not, Secrets aside. */
export function missingParts(cluster: Cluster): string[] {
  // A deleting object rightly loses its children, unless it is a move that deletes it.
  const isLeaving = cluster.isDeleting;
  return cluster.resources.flatMap((resource) => [
    ...resource.links
      .filter(({ state }) => state === "missing" && !isLeaving && !resource.isDeleting)
      .map(({ ref }) => `${ref.kind} ${ref.name} is missing`),
    ...missingBelow(resource, cluster),
    ...(resource instanceof MachineGroup && !isLeaving ? shortfallOf(resource, cluster) : []),
  ]);
}

/** Returns undefined if Secrets cannot be listed. */
export function missingSecrets(cluster: Cluster): string[] | undefined {
  if (cluster.reader.visibility(SECRET, cluster.namespace) !== "listed") return undefined;
  const running = cluster.machines.filter(({ providerId, isDeleting }) => providerId && !isDeleting);
  const hasOwnAuthority =
    cluster.controlPlane?.target?.membership && running.some(({ isControlPlane }) => isControlPlane);
  const names = [
    ...(hasOwnAuthority ? [`${cluster.name}-ca`] : []),
    ...running.flatMap(({ object }) => textAt(object, "spec.bootstrap.dataSecretName") ?? []),
  ];
  return names
    .filter((name) => !cluster.reader.get(secretRef(cluster, name)))
    .map((name) => `Secret ${name} is missing`);
}

/** Each sign that the cluster is not whole. */
export const faultsOf = (cluster: Cluster): string[] => [
  ...markedForDeletion(cluster).map(({ kind, metadata }) => `${kind} ${metadata.name} is marked delete-for-move`),
  ...missingParts(cluster),
  ...(missingSecrets(cluster) ?? []),
];

export const isWhole = (cluster: Cluster): boolean => faultsOf(cluster).length === 0;

/** Those of a ClusterClass and its templates that a move has marked for deletion. */
export const markedPartsOfClass = (reader: CacheReader, { object }: Resource): KubeObject[] =>
  [object, ...reader.ownedBy(object)].filter(isMarked);
