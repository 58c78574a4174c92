// Errors that a controller writes only to its log.

import { minutes } from "@/lib/kube/time";
import type { LoggedError, LogReading } from "../cache/log-reading";
import type { Cluster } from "../model/cluster";
import type { Resource } from "../model/resource";
import { providerOf } from "../providers";
import { nextTryBy } from "./backoff";
import { actorsIn, awaitsFinalizer, turnOf } from "./event-errors";
import { isConflict, infrastructureOf } from "./provider-errors";
import { statesReason } from "./status-errors";
import { troublesOf } from "./troubles";

/** An error that has repeated for this long is taken to go on while the log cannot be read. */
const ESTABLISHED = minutes(5);

export interface Wait {
  resource: Resource;
  /** An error from before this has been overcome, or was about an earlier object of the same name. */
  since: number;
}

export interface RepeatedError extends LoggedError {
  resource: Resource;
  /** If it has not come again by then, it has ended. */
  until?: number;
}

/** Its failure message may tell of a cause that has been repaired, while a new one reaches only the log. */
export const mayMaskErrors = (resource: Resource): boolean =>
  !!resource.failure && !resource.isDeleting && !!providerOf(resource).clearsFailureLateOf?.includes(resource.kind);

/** The objects whose controller must act next, and whose status does not say why it has not. */
export function silentWaitsOf(cluster: Cluster): Wait[] {
  if (cluster.isPaused) return [];
  const infrastructure = cluster.infrastructure?.target;
  const masked = infrastructure && mayMaskErrors(infrastructure) ? [infrastructure] : [];
  const making = cluster.isDeleting ? [] : [...troublesOf(cluster).flatMap(actorsIn), ...masked];
  const deleting = cluster.resources.filter((resource) => awaitsFinalizer(resource) && !statesReason(resource));
  return [...new Set([...making, ...deleting])]
    .filter(({ isPaused }) => !isPaused)
    .map((resource) => ({ resource, since: turnOf(cluster, resource) }));
}

const endOf = ({ firstAt, lastAt }: LoggedError, { problem }: LogReading): number | undefined =>
  problem && lastAt - firstAt >= ESTABLISHED ? undefined : nextTryBy(firstAt, lastAt);

/** For each object that waits to be made, the newest error that has come more than once. */
export const repeatedErrorsOf = (cluster: Cluster): RepeatedError[] =>
  silentWaitsOf(cluster).flatMap(({ resource, since }) => {
    const reading = cluster.reader.logOf(resource);
    const found = reading?.errors.find(({ count, lastAt }) => count > 1 && lastAt > since);
    if (!reading || !found || resource.isDeleting) return [];
    const error = { ...found, firstAt: Math.max(found.firstAt, since) };
    return [{ ...error, resource, until: endOf(error, reading) }];
  });

/** Just after a restart, a finding that rests on a log is neither detected nor disproved. */
export const awaitsLog = (cluster: Cluster): boolean => silentWaitsOf(cluster).length > 0 && cluster.reader.awaitsLogs;

/** Conflicts on the infrastructure have a rule of their own. */
export const isCloudConflict = (cluster: Cluster, { resource, text }: RepeatedError): boolean =>
  isConflict(text) && infrastructureOf(cluster).some((top) => resource.ownerChain.includes(top));
