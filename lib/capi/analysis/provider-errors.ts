import { isNotTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { Machine } from "../model/machine";
import { MachinePool } from "../model/machine-group";
import { perResource, type Resource } from "../model/resource";
import { INFRASTRUCTURE_GROUP } from "../names";
import { matchesPattern, providerOf } from "../providers";
import { hostOf } from "./blocked-by";
import { accessFailureIn, mayLackAccess, saysServerIsGone, SHORTAGE, type AccessFailure } from "./cloud-errors";
import { errorsOn, reportsError } from "./status-errors";

export interface ProviderError {
  /** The deepest object that reports it. */
  holder: Resource;
  conditions: Condition[];
  since?: number;
  /** True if `since` is only when provisioning began.  */
  undated: boolean;
  isConflict: boolean;
  access?: AccessFailure;
  /**
   * `stale`: the server runs, and nothing shows that the error still comes. `gone`: the server ran, and is not found.
   * `unknown`: nothing says which it is.
   */
  nature: "final" | "retried" | "stale" | "gone" | "unknown";
}

const CONFLICT = /(?<![\w./-])409(?![\w/-])|already ?exists/i;

/** No condition reason identifies an HTTP 409, so the message decides. */
export const isConflict = (message = ""): boolean =>
  (CONFLICT.test(message) || matchesPattern("conflictMessage", message)) && !SHORTAGE.test(message);

function sinceOf(cluster: Cluster, top: Resource, holder: Resource, conditions: Condition[]): number | undefined {
  // A v1beta1 lastTransitionTime resets whenever the message changes, as with a request id, so use other times too.
  const host = hostOf(top);
  if (!top.isProvisioned && host instanceof Machine && !host.hasInfrastructure) return host.bootstrappedAt;
  if (!top.isProvisioned && !cluster.isInitialized) return top.createdAt;
  if (!top.isProvisioned && host instanceof MachinePool && host.instances === 0)
    return latest([top.createdAt, cluster.initializedAt]);
  const mirrors = [...holder.conditionsOf("Ready"), ...(top.parent?.conditionsOf("InfrastructureReady") ?? [])].filter(
    isNotTrue,
  );
  const reasons = new Set(conditions.map(({ reason }) => reason?.toLowerCase()));
  const events = cluster.eventsAbout(holder).filter(({ reason }) => reasons.has(reason.toLowerCase()));
  return earliest([...timesOf([...conditions, ...mirrors]), ...events.map(({ firstSeen }) => firstSeen)]);
}

function natureOf(cluster: Cluster, holder: Resource, conditions: Condition[]): ProviderError["nature"] {
  const host = hostOf(holder);
  const isRunning = host instanceof Machine && host.node.state === "healthy";
  if (host instanceof Machine && host.hasInfrastructure && !isRunning && conditions.some(saysServerIsGone))
    return "gone";
  if (isBeyondRetry(holder)) return "final";
  const reportedAt = earliest(timesOf(conditions)) ?? 0;
  const hasRepeated = cluster
    .eventsAbout(holder)
    .some(({ type, lastSeen = 0, count }) => type === "Warning" && count > 1 && lastSeen > reportedAt);
  if (hasRepeated) return "retried";
  const { retries, refreshesErrorsOf = [] } = providerOf(holder);
  const isCurrent = refreshesErrorsOf.includes(holder.kind) || conditions.some(({ isField }) => isField);
  if (isRunning && !isCurrent) return "stale";
  return retries === true || conditions.some(({ reason = "" }) => retries?.test(reason)) ? "retried" : "unknown";
}

/** The objects through which the infrastructure provider serves a cluster. */
export const infrastructureOf = perResource((cluster: Cluster): readonly Resource[] => {
  const controlPlane = cluster.controlPlane?.target;
  const linked = [cluster, ...cluster.machines, ...cluster.pools].flatMap(
    ({ infrastructure }) => infrastructure?.target ?? [],
  );
  // In a dump without their Machines, a provider's objects lie directly below the Cluster.
  const loose = cluster.isPartial ? cluster.children.filter(({ group }) => group === INFRASTRUCTURE_GROUP) : [];
  return [...new Set([...linked, ...loose, ...(controlPlane?.isManaged ? [controlPlane] : [])])];
});

export const providerErrorsOf = perResource((cluster: Cluster): readonly ProviderError[] => {
  return infrastructureOf(cluster).flatMap((top) => {
    const holder = top.subtree.findLast(reportsError);
    if (!holder) return [];
    const conditions = errorsOn(holder);
    const [failure] = conditions.flatMap(({ message }) => accessFailureIn(cluster, holder, message) ?? []);
    // Any other error of an object that is being deleted is that deletion's own.
    const isDeleting = top.ownerChain.some((owner) => owner.isDeleting);
    if (isDeleting && !failure) return [];
    const since = sinceOf(cluster, top, holder, conditions);
    const reportedAt = earliest(timesOf(conditions));
    const undated = (reportedAt ?? Infinity) - (since ?? 0) > minutes(1) && !top.isProvisioned;
    const conflicts = conditions.some(({ message }) => isConflict(message));
    const nature = natureOf(cluster, holder, conditions);
    const access = nature === "stale" && !isDeleting ? undefined : failure;
    // A conflict that is over is no longer a refusal.
    return [{ holder, conditions, since, undated, access, isConflict: conflicts && nature !== "stale", nature }];
  });
});

/** Its server is up, and no provider's object reports an error about it. */
export const isFreeOfErrors = ({ hasInfrastructure, infrastructure }: Machine): boolean =>
  hasInfrastructure && !infrastructure?.target?.subtree.some(reportsError);

/** No controller has ever written to it. A paused copy has only the Paused condition. */
export const isUntouched = ({ object }: Resource): boolean =>
  Object.keys(object.status ?? {}).length === 0 && object.metadata.finalizers === undefined;

/** Its provider has given up on it, and waking the controller changes nothing. */
export function isBeyondRetry(resource: Resource): boolean {
  const { hasFinalError, neverClearsFailureOf = [] } = providerOf(resource);
  return hasFinalError(resource.object) || (!!resource.failure && neverClearsFailureOf.includes(resource.kind));
}

/** The provider cannot reach its cloud or sign in to it, so it cannot delete a server either. */
export const cannotReachCloud = ({ conditions, nature }: ProviderError): boolean =>
  nature !== "final" && conditions.some(mayLackAccess);
