import { isFields, valueAt } from "@/lib/kube/fields";
import { groupOf, isKind, keyOf, objectKey, readRef, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { labelOf, type KubeObject } from "@/lib/kube/object";
import type { CacheReader } from "../cache/cache-reader";
import {
  ADDONS_GROUP,
  ADDRESS_CLAIM,
  CAPI_GROUP,
  CLUSTER,
  CLUSTER_CLASS,
  isCapiGroup,
  LABEL,
  MACHINE,
  MACHINE_DEPLOYMENT,
  MACHINE_HEALTH_CHECK,
  MACHINE_POOL,
  MACHINE_SET,
} from "../names";
import { AddressClaim } from "./address-claim";
import { Cluster } from "./cluster";
import { ControlPlane } from "./control-plane";
import { Machine } from "./machine";
import { MachineDeployment, MachineGroup, MachinePool, MachineSet } from "./machine-group";
import { impliedCluster, isPart, mayOmitCluster } from "./parts";
import { hostReferenceOf, referencesOf } from "./references";
import { Resource, type Link } from "./resource";

type Create<Target extends Resource> = new (object: KubeObject) => Target;

export function follow<Target extends Resource>(
  reader: CacheReader,
  reference: ObjectRef,
  create: (object: KubeObject) => Target,
): Link<Target> {
  const ref = reader.resolve(reference);
  const object = reader.get(ref);
  if (object) return { ref, state: "found", target: create(object) };
  return { ref, state: reader.visibility(ref, ref.namespace) === "listed" ? "missing" : "unknown" };
}

/** People cut names out of what they paste. The object may well exist. */
function namelessLink<Target extends Resource>(value: unknown, from: Resource): Link<Target> | undefined {
  const ref = isFields(value) ? readRef({ ...value, name: "?" }, from.namespace) : undefined;
  return ref && { ref: { ...ref, name: "" }, state: "unknown" };
}

/** Builds the tree from the top. An object is placed once, so no cycle of owners or references can enter it. */
class TreeBuilder {
  private readonly placed = new Map<string, Resource>();

  constructor(
    private readonly cluster: Cluster,
    private readonly members: KubeObject[],
  ) {
    this.placed.set(cluster.key, cluster);
  }

  build(): void {
    const { cluster } = this;
    cluster.infrastructure = this.link(cluster, "spec.infrastructureRef", Resource);
    cluster.controlPlane = this.link(cluster, "spec.controlPlaneRef", ControlPlane);
    this.placeAll(MACHINE_DEPLOYMENT, MachineDeployment);
    this.placeAll(MACHINE_SET, MachineSet);
    for (const pool of this.placeAll(MACHINE_POOL, MachinePool)) this.linkProviders(pool, "spec.template.spec");
    for (const machine of this.placeAll(MACHINE, Machine)) this.linkProviders(machine, "spec");
    this.placeAll(MACHINE_HEALTH_CHECK, Resource);
    cluster.addons = this.members.flatMap((it) => (it.apiVersion.startsWith(ADDONS_GROUP) ? new Resource(it) : []));
    if (cluster.isPartial) this.placeLooseParts();
    // The loop also visits entries that are added while it runs, so it follows ownership to any depth.
    for (const resource of this.placed.values()) if (resource.group !== CAPI_GROUP) this.placeOwned(resource);
  }

  /** A provider's object whose Machine is not in the dump. */
  private placeLooseParts(): void {
    const { members, cluster } = this;
    const owned = new Set(members.flatMap((owner) => cluster.reader.ownedBy(owner)));
    for (const part of members) if (isPart(part) && !owned.has(part)) this.place(part, cluster, Resource);
  }

  private place<Target extends Resource>(object: KubeObject, parent: Resource, create: Create<Target>): Target {
    const resource = new create(object);
    if (this.placed.has(resource.key)) return resource;
    this.placed.set(resource.key, resource);
    resource.parent = parent;
    parent.children.push(resource);
    return resource;
  }

  private link<Target extends Resource>(
    from: Resource,
    path: string,
    create: Create<Target>,
  ): Link<Target> | undefined {
    const value = valueAt(from.object, path);
    const ref = readRef(value, from.namespace);
    const link = ref
      ? follow(this.cluster.reader, ref, (object) => this.place(object, from, create))
      : namelessLink<Target>(value, from);
    if (!link) return undefined;
    if (this.cluster.isPartial && link.state === "missing") link.state = "unknown";
    from.links.push(link);
    return link;
  }

  private linkProviders(resource: Machine | MachinePool, spec: string): void {
    resource.infrastructure = this.link(resource, `${spec}.infrastructureRef`, Resource);
    resource.bootstrap = this.link(resource, `${spec}.bootstrap.configRef`, Resource);
    if (resource.infrastructure?.target) this.placeHost(resource.infrastructure.target);
  }

  /** It is no link: a cluster is not unknown because a dump leaves out its hosts. */
  private placeHost(server: Resource): void {
    const ref = hostReferenceOf(server.object)?.target;
    const host = ref?.namespace === server.namespace ? this.cluster.reader.get(ref) : undefined;
    if (host) this.place(host, server, Resource);
  }

  private placeAll<Target extends Resource>(kind: GroupKind, create: Create<Target>): Target[] {
    const objects = this.members.filter((object) => isKind(object, kind));
    return objects.map((object) =>
      this.place(object, this.groupThatOwns(object) ?? this.deploymentOfOrphan(object) ?? this.cluster, create),
    );
  }

  private groupThatOwns({ metadata, kind: ownKind }: KubeObject): Resource | undefined {
    return metadata.ownerReferences
      ?.filter(({ kind }) => kind !== ownKind)
      .map(({ apiVersion, kind, name }) =>
        this.placed.get(objectKey({ group: groupOf(apiVersion), kind, namespace: this.cluster.namespace, name })),
      )
      .find((owner) => owner instanceof MachineGroup);
  }

  /** A MachineDeployment goes on counting a Machine whose MachineSet has gone. */
  private deploymentOfOrphan(object: KubeObject): Resource | undefined {
    const name = labelOf(object, LABEL.deploymentName);
    if (!name || !object.metadata.ownerReferences?.some(({ kind }) => kind === MACHINE_SET.kind)) return undefined;
    return this.placed.get(objectKey({ ...MACHINE_DEPLOYMENT, namespace: this.cluster.namespace, name }));
  }

  /** Objects that a provider's object owns, such as a server object below an infrastructure machine. */
  private placeOwned(owner: Resource): void {
    for (const object of this.cluster.reader.ownedBy(owner.object, owner.key)) {
      const group = groupOf(object.apiVersion);
      const isProviders = group !== CAPI_GROUP && (isCapiGroup(group) || object.status !== undefined);
      if (isProviders && !object.kind.endsWith("Template") && !this.placed.has(keyOf(object)))
        this.place(object, owner, isKind(object, ADDRESS_CLAIM) ? AddressClaim : Resource);
    }
  }
}

export function readCluster(reader: CacheReader, namespace: string, name: string): Cluster | undefined {
  const members = reader.membersOf(namespace, name);
  const object = members.find((member) => isKind(member, CLUSTER));
  if (!object) return undefined;
  const cluster = new Cluster(object, reader);
  new TreeBuilder(cluster, members).build();
  const classRef = object.spec?.topology
    ? referencesOf(object).find(({ target }) => target.kind === CLUSTER_CLASS.kind)
    : undefined;
  if (classRef) cluster.clusterClass = follow(reader, classRef.target, (found) => new Resource(found));
  return cluster;
}

/** Also gives a cluster of which a dump has parts, but not the Cluster. Remedies and moves must not use this. */
export function readClusterOrParts(reader: CacheReader, namespace: string, name: string): Cluster | undefined {
  const whole = readCluster(reader, namespace, name);
  if (whole || !mayOmitCluster(reader, namespace)) return whole;
  const members = reader.membersOf(namespace, name);
  const parts = members.filter(isPart);
  if (parts.length === 0) return undefined;
  const cluster = new Cluster(impliedCluster(parts, namespace, name), reader);
  cluster.isPartial = true;
  new TreeBuilder(cluster, members).build();
  return cluster;
}
