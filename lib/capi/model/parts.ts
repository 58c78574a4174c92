// The objects of a cluster whose Cluster is not there: left out of a dump, or deleted.

import { flagAt } from "@/lib/kube/fields";
import { groupOf, isKind } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { earliest, optionalTimestamp } from "@/lib/kube/time";
import type { CacheReader } from "../cache/cache-reader";
import { CAPI_GROUP, CLUSTER, INFRASTRUCTURE_GROUP, MACHINE, MACHINE_HEALTH_CHECK } from "../names";
import { Machine } from "./machine";
import { Resource } from "./resource";

const CONTROL_PLANE_GROUP = `controlplane.${CAPI_GROUP}`;
const GROUPS = [CAPI_GROUP, CONTROL_PLANE_GROUP, INFRASTRUCTURE_GROUP, `bootstrap.${CAPI_GROUP}`];

/** Secrets, templates and health checks outlive a cluster without harm, and say nothing of its state. */
export const isPart = (object: KubeObject): boolean =>
  GROUPS.includes(groupOf(object.apiVersion)) &&
  !object.kind.endsWith("Template") &&
  !isKind(object, MACHINE_HEALTH_CHECK);

/** A dump may leave out any object. Elsewhere a Cluster that is not listed does not exist. */
export const mayOmitCluster = (reader: CacheReader, namespace: string): boolean =>
  reader.syncStatus.isDump === true || reader.visibility(CLUSTER, namespace) === "unlisted";

/** Those nearest to the Cluster come first. */
export function orphansOf(reader: CacheReader, namespace: string, name: string): Resource[] {
  const members = reader.membersOf(namespace, name);
  const wasListed = reader.syncStatusOf(CLUSTER, namespace)?.state === "listed";
  if (!wasListed || mayOmitCluster(reader, namespace) || members.some((it) => isKind(it, CLUSTER))) return [];
  const isTop = ({ metadata }: KubeObject) =>
    (metadata.ownerReferences ?? []).every(({ kind }) => kind === CLUSTER.kind);
  const parts = members.filter(isPart).sort((a, b) => Number(isTop(b)) - Number(isTop(a)));
  return parts.map((object) => new Resource(object));
}

const referenceTo = (part: Resource | undefined) =>
  part && { apiVersion: part.object.apiVersion, kind: part.kind, name: part.name };

/** A Cluster as its parts imply it, so that the rules can run on them. */
export function impliedCluster(objects: readonly KubeObject[], namespace: string, name: string): KubeObject {
  const parts = objects.map((object) => new Resource(object));
  const controlPlane = parts.find(({ kind }) => kind.endsWith("ControlPlane"));
  const infrastructure = parts.find(({ group, kind }) => group === INFRASTRUCTURE_GROUP && kind.endsWith("Cluster"));
  const machines = objects.filter((object) => isKind(object, MACHINE)).map((object) => new Machine(object));
  // A worker gets its bootstrap data, and so a server, only once the control plane is up.
  const isInitialized =
    controlPlane?.isProvisioned === true ||
    flagAt(controlPlane?.object, "status.initialized") === true ||
    machines.some(({ nodeName, providerId, isControlPlane }) => nodeName ?? (providerId && !isControlPlane));
  const createdAt = earliest(parts.map((part) => part.createdAt));
  return {
    apiVersion: `${CAPI_GROUP}/v1beta1`,
    kind: CLUSTER.kind,
    metadata: { namespace, name, creationTimestamp: optionalTimestamp(createdAt) },
    spec: { controlPlaneRef: referenceTo(controlPlane), infrastructureRef: referenceTo(infrastructure) },
    status: {
      infrastructureReady: infrastructure ? infrastructure.isProvisioned === true : true,
      controlPlaneReady: isInitialized,
    },
  };
}
