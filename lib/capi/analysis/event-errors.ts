// Errors that a controller reports in Warning Events, and in no condition.
import type { KubeEvent } from "@/lib/kube/events";
import { earliest, latest } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { Machine } from "../model/machine";
import { MachineGroup } from "../model/machine-group";
import type { Resource } from "../model/resource";
import { matchesPattern } from "../providers";
import { reportsError } from "./status-errors";
import { troublesOf, type Trouble } from "./troubles";

export interface EventError {
  /** The object that the Events are about. */
  resource: Resource;
  newest: KubeEvent;
  firstSeen?: number;
  lastSeen?: number;
}

/** Other Warnings, such as ControlPlaneUnhealthy, only repeat what conditions say. */
const isFailure = ({ type, reason }: KubeEvent): boolean =>
  type === "Warning" && (/Fail|Error/.test(reason) || matchesPattern("failureEventReason", reason));

/** The objects whose controller must act next: a group that lacks a Machine, or an unfinished provider object. */
export function actorsIn({ resource }: Trouble): Resource[] {
  if (resource.isDeleting) return [];
  if (resource instanceof MachineGroup) return [resource];
  const parts =
    resource instanceof Machine ? resource.children.filter(({ isProvisioned }) => !isProvisioned) : [resource];
  const actors = parts.flatMap(({ subtree }) => subtree);
  return actors.some(reportsError) ? [] : actors.filter(({ isProvisioned }) => !isProvisioned);
}

export function eventErrorsOf(cluster: Cluster): EventError[] {
  if (cluster.isDeleting) return [];
  return troublesOf(cluster).flatMap((trouble) =>
    actorsIn(trouble).flatMap((resource) => {
      // Events outlive their cause by an hour, so those from before the last result do not count.
      const began = latest([resource.createdAt, resource instanceof MachineGroup ? resource.lastProgress : undefined]);
      const events = cluster
        .eventsAbout(resource)
        .filter((event) => isFailure(event) && (event.lastSeen ?? 0) >= (began ?? 0));
      const newest = events.sort((a, b) => (a.lastSeen ?? 0) - (b.lastSeen ?? 0)).at(-1);
      const firstSeen = latest([began, earliest(events.map((event) => event.firstSeen))]);
      return newest ? [{ resource, newest, firstSeen, lastSeen: newest.lastSeen }] : [];
    }),
  );
}
