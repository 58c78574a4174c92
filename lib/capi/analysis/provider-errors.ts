import { isFalse, isNotTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { earliest, latest, minutes } from "@/lib/kube/time";
import type { Cluster } from "../model/cluster";
import { Machine } from "../model/machine";
import { MachinePool } from "../model/machine-group";
import { isNormal, type Resource } from "../model/resource";
import { matchesPattern, providerOf } from "../providers";
import { hostOf } from "./blocked-by";

/** A v1beta2 condition has no severity, so its reason must tell an error from a wait. */
const ERROR_REASON = /Fail|Error|Invalid|NotFound|Exceeded|Denied|Unauthorized|Forbidden|Conflict/;
const WAIT_REASON = /^(Wait|Delet(ed|ing)$)/;

/** The message of a v1beta1 Ready condition while a server is still starting. */
const STEP_COUNT = /^\d+ of \d+ completed$/;

function isError(condition: Condition): boolean {
  const { severity, reason = "", message } = condition;
  if (!isFalse(condition) || isNormal(condition) || WAIT_REASON.test(reason)) return false;
  if (severity === "Error") return true;
  if (message === undefined || severity === "Info") return false;
  return ERROR_REASON.test(reason) || (severity === "Warning" && !STEP_COUNT.test(message));
}

/** A provider's own conditions name the error. `Ready` often decays to "1 of 2 completed", so it is the last resort. */
export function errorsOn(resource: Resource): Condition[] {
  const errors = resource.conditions.filter(isError);
  const own = errors.filter(({ type }) => type !== "Ready");
  return own.length > 0 ? own : errors;
}

export interface ProviderError {
  /** The deepest object that reports it. */
  holder: Resource;
  conditions: Condition[];
  since?: number;
  /** True if `since` is only when provisioning began. The error then started between that and `reportedAt`. */
  undated: boolean;
  reportedAt?: number;
  isConflict: boolean;
}

const CONFLICT = /(?<![\w./-])409(?![\w/-])|already ?exists/i;
/** Clouds also answer 409 when a quota or an address pool runs out. */
const SHORTAGE = /quota|no more ip|exhausted|not ?available|limit ?exceeded/i;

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

/** The objects through which the infrastructure provider serves a cluster. */
export function infrastructureOf(cluster: Cluster): Resource[] {
  const controlPlane = cluster.controlPlane?.target;
  const linked = [cluster, ...cluster.machines, ...cluster.pools].flatMap(
    ({ infrastructure }) => infrastructure?.target ?? [],
  );
  return controlPlane?.isManaged ? [...linked, controlPlane] : linked;
}

export function providerErrorsOf(cluster: Cluster): ProviderError[] {
  return infrastructureOf(cluster).flatMap((top) => {
    if (top.ownerChain.some(({ isDeleting }) => isDeleting)) return [];
    const holder = top.subtree.findLast((resource) => errorsOn(resource).length > 0);
    if (!holder) return [];
    const conditions = errorsOn(holder);
    const since = sinceOf(cluster, top, holder, conditions);
    const reportedAt = earliest(timesOf(conditions));
    const undated = (reportedAt ?? Infinity) - (since ?? 0) > minutes(1) && !top.isProvisioned;
    const conflicts = conditions.some(({ message }) => isConflict(message));
    return [{ holder, conditions, since, undated, reportedAt, isConflict: conflicts }];
  });
}

/** Its server is up, and no provider's object reports an error about it. */
export const isFreeOfErrors = ({ hasInfrastructure, infrastructure }: Machine): boolean =>
  hasInfrastructure && !infrastructure?.target?.subtree.some((resource) => errorsOn(resource).length > 0);

/** No controller has ever written to it. A paused copy has only the Paused condition. */
export const isUntouched = ({ object }: Resource): boolean =>
  Object.keys(object.status ?? {}).length === 0 && object.metadata.finalizers === undefined;

/** Its provider has given up on it, and waking the controller changes nothing. */
export function isBeyondRetry(resource: Resource): boolean {
  const { hasFinalError, neverClearsFailureOf = [] } = providerOf(resource);
  return hasFinalError(resource.object) || (!!resource.failure && neverClearsFailureOf.includes(resource.kind));
}
