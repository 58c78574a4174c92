import { timesOf } from "@/lib/kube/conditions";
import { earliest, latest } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { Machine } from "../model/machine";
import { MachineGroup } from "../model/machine-group";
import { perResource, type Resource } from "../model/resource";
import { healthOf, isSettled, type Health } from "./health";

export interface Trouble {
  resource: Resource;
  health: Health;
  /** The last sign of progress, or else the start of the trouble. */
  since?: number;
  /** It may lie ahead, while a new Machine waits out `minReadySeconds`. */
  lastProgress?: number;
}

function troubleOf(resource: Resource, health: Health): Trouble {
  const moves = resource instanceof Machine || resource instanceof MachineGroup;
  const progress =
    moves && (health.state === "changing" || resource instanceof MachineGroup) ? resource.lastProgress : undefined;
  const waitsUntil = resource instanceof MachineGroup ? resource.availableAt : undefined;
  // A v1beta1 Ready condition gets a new time with each new message, so a group is dated by its work where it has any.
  const work = resource instanceof MachineGroup ? [...resource.rolloutConditions, ...resource.scalingConditions] : [];
  const since = latest([earliest([health.since, ...timesOf(work)]), progress, waitsUntil]) ?? resource.createdAt;
  return { resource, health, since, lastProgress: latest([progress, waitsUntil]) };
}

/** The deepest objects that are unready or changing. A Machine stands for its infrastructure and bootstrap objects. */
function deepestTroubles(resource: Resource): Trouble[] {
  const health = healthOf(resource);
  if (resource instanceof Machine && !isSettled(health)) return [troubleOf(resource, health)];
  const below = resource.children.flatMap(deepestTroubles);
  if (below.length > 0) return below;
  const lost = resource.isDeleting ? undefined : resource.links.find(({ state }) => state === "missing");
  if (lost)
    return [
      troubleOf(resource, { state: "unready", label: `No ${lost.ref.kind}`, conditions: [], since: health.since }),
    ];
  return isSettled(health) ? [] : [troubleOf(resource, health)];
}

/** What keeps a cluster from being healthy, except objects that only wait for its infrastructure or control plane. */
export const troublesOf = perResource((cluster: Cluster) => withoutWaiting(cluster, deepestTroubles(cluster)));

function withoutWaiting(cluster: Cluster, troubles: Trouble[]): Trouble[] {
  const below = (top: Resource | undefined) =>
    troubles.filter(({ resource }) => top && resource.ownerChain.includes(top));
  const controlPlane = cluster.controlPlane?.target;
  const inInfrastructure = below(cluster.infrastructure?.target);
  const inControlPlane = below(controlPlane);
  if (cluster.isDeleting) {
    // What is not being deleted yet only waits for its turn.
    const deleting = troubles.filter(({ resource }) => resource.isDeleting);
    return deleting.length > 0 ? deleting : troubles;
  }
  if (!cluster.hasInfrastructure && inInfrastructure.length > 0) return inInfrastructure;
  // All else waits for the infrastructure, even if its controller has never got as far as to say anything.
  const infrastructure = cluster.infrastructure?.target;
  if (infrastructure && !infrastructure.isProvisioned && !cluster.hasInfrastructure && !controlPlane?.isManaged)
    return [troubleOf(infrastructure, { state: "changing", label: "Provisioning", conditions: [] })];
  if (!cluster.isInitialized && inControlPlane.length > 0) return inControlPlane;

  // Preflight checks keep a worker group from creating Machines until the control plane has settled.
  return troubles.flatMap((trouble) => {
    if (!(trouble.resource instanceof MachineGroup) || trouble.resource === controlPlane) return [trouble];
    if (inControlPlane.length > 0) return [];
    const lastProgress = latest([trouble.lastProgress, controlPlane?.lastProgress]);
    return [{ ...trouble, since: latest([trouble.since, lastProgress]), lastProgress }];
  });
}
