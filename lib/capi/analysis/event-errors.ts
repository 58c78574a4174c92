// Errors that a controller reports in Warning Events, and in no condition.
import type { KubeEvent } from "@/lib/kube/events";
import { earliest, latest } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { Machine } from "../model/machine";
import { MachineGroup } from "../model/machine-group";
import type { Resource } from "../model/resource";
import { matchesPattern } from "../providers";
import { hostOf, isVital } from "./blocked-by";
import { statesReason } from "./status-errors";
import { troublesOf, type Trouble } from "./troubles";

export interface EventError {
  /** The object that the Events are about. */
  resource: Resource;
  newest: KubeEvent;
  firstSeen?: number;
  lastSeen?: number;
  count: number;
}

/** Other Warnings, such as ControlPlaneUnhealthy, only repeat what conditions say. */
const isFailure = ({ type, reason }: KubeEvent): boolean =>
  type === "Warning" && (/Fail|Error/.test(reason) || matchesPattern("failureEventReason", reason));

/** Its deletion waits for its own finalizers. A Machine at an earlier stage waits for a hook, a drain or a volume. */
export const awaitsFinalizer = (resource: Resource): boolean =>
  resource.isDeleting &&
  !resource.subtree.some((below) => below !== resource && below.isDeleting) &&
  (!(resource instanceof Machine) || resource.deletion?.stage === "teardown");

/** The objects whose controller must act next: a group that lacks a Machine, or an unfinished provider object. */
export function actorsIn({ resource }: Trouble): Resource[] {
  if (resource.isDeleting) return [];
  if (resource instanceof MachineGroup) return [resource];
  // A server is not asked for before its bootstrap data exists.
  const isNext = (machine: Machine, part: Resource) =>
    !part.isProvisioned && (machine.hasBootstrapData || part === machine.bootstrap?.target);
  const parts = resource instanceof Machine ? resource.children.filter((part) => isNext(resource, part)) : [resource];
  const actors = parts.flatMap(({ subtree }) => subtree);
  return actors.some(statesReason) ? [] : actors.filter(({ isProvisioned }) => !isProvisioned);
}

/**
 * When an object's controller last had a result, or got its turn in the order of creation. What it reported before
 * then has been overcome, or only said that it was waiting.
 */
export function turnOf(cluster: Cluster, resource: Resource): number {
  const host = hostOf(resource);
  const isWorker = host !== undefined && !isVital(host);
  return (
    latest([
      resource.createdAt,
      resource.deletingSince,
      // A Machine that a rollout has just made outdated was a result all the same.
      ...(resource instanceof MachineGroup
        ? [resource.lastProgress, ...resource.machines.map((it) => it.deliveredAt)]
        : []),
      host && cluster.infrastructureReadyAt,
      isWorker ? cluster.initializedAt : undefined,
      host instanceof Machine && resource !== host.bootstrap?.target ? host.bootstrappedAt : undefined,
    ]) ?? 0
  );
}

/** `isRelevant` picks the Events of one kind of error, so that it does not take the age of another. */
export function eventErrorsOf(cluster: Cluster, isRelevant: (message: string) => boolean): EventError[] {
  if (cluster.isDeleting) return [];
  return troublesOf(cluster).flatMap((trouble) =>
    actorsIn(trouble).flatMap((resource) => {
      const began = turnOf(cluster, resource);
      const events = cluster
        .eventsAbout(resource)
        .filter((event) => isFailure(event) && isRelevant(event.message) && (event.lastSeen ?? 0) >= began);
      const newest = events.sort((a, b) => (a.lastSeen ?? 0) - (b.lastSeen ?? 0)).at(-1);
      const firstSeen = latest([began, earliest(events.map((event) => event.firstSeen))]);
      const count = events.reduce((sum, event) => sum + event.count, 0);
      return newest ? [{ resource, newest, firstSeen, lastSeen: newest.lastSeen, count }] : [];
    }),
  );
}
