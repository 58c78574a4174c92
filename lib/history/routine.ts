// Tells the condition changes of a cluster that is built, scaled or upgraded from those that a person should read.
import { isNormal } from "@/lib/capi/model/polarity";
import type { Resource } from "@/lib/capi/model/resource";
import { CLUSTER } from "@/lib/capi/names";
import { conditionTypes } from "@/lib/capi/providers";
import { hasReason, type Condition } from "@/lib/kube/conditions";
import { sameKind } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";

/** A new object's conditions start out bad, and turn good one by one within this time. */
const STARTUP = minutes(30);

/** These count Machines or repeat what an object below says, so they move whenever a Machine comes or goes. */
const AGGREGATE =
  /(MachinesReady|MachineSetReady|UpToDate|ScalingUp|ScalingDown|Resized|Remediating|RollingOut|(Workers|ControlPlane)Available)$/;

/** A health check sets these only to mark a Machine for remediation. */
const REMEDIATION = ["HealthCheckSucceeded", "OwnerRemediated"];

const isOrdinaryWork = hasReason("ScalingUp", "ScalingDown", "RollingUpdateInProgress", "Paused");

/** Every new cluster fails these checks until its control plane is up. */
const isFailedCheck = hasReason("ProbeFailed", "PreflightCheckFailed");

const isError = (condition: Condition): boolean =>
  condition.status === "False" &&
  !isFailedCheck(condition) &&
  (condition.severity === "Error" || /Failed|Error/.test(condition.reason ?? ""));

/** The v1beta1 family, on an object that says the same in the v1beta2 family. */
const isDeprecated = ({ conditions }: Resource, { family }: Condition): boolean =>
  family === "v1beta1" && conditions.some((other) => other.family === "v1beta2");

/** The Cluster's own RollingOut only sums up those of its groups. */
function isRollout(resource: Resource, condition: Condition): boolean {
  if (sameKind(resource, CLUSTER) || isDeprecated(resource, condition)) return false;
  const { type, status } = condition;
  return (type === "RollingOut" && status === "True") || (type === "MachinesSpecUpToDate" && status === "False");
}

const hasMachinesInFlux = (resource: Resource): boolean =>
  !resource.conditionsOf("MachinesReady", "RollingOut", "ScalingUp", "ScalingDown", "Resized").every(isNormal);

function isMilestone(resource: Resource, condition: Condition): boolean {
  if (!sameKind(resource, CLUSTER) || isDeprecated(resource, condition)) return false;
  return ["ControlPlaneInitialized", "Available", "Ready"].includes(condition.type);
}

/** `hasRegressed`: Refloat saw it healthy earlier. Otherwise a bad condition on a new object is taken for startup. */
export function isRoutine(resource: Resource, condition: Condition, hasRegressed = false): boolean {
  const { type, severity, since = Infinity } = condition;
  if (isNormal(condition)) return !isMilestone(resource, condition);
  if (isRollout(resource, condition)) return false;
  // A paused Cluster pauses every object in it.
  if (type === "Paused") return !sameKind(resource, CLUSTER) && !resource.isPaused;
  // A deletion has lifecycle entries of its own.
  if (type === "Deleting" || AGGREGATE.test(type)) return true;
  if (isError(condition)) return false;
  // The v1beta2 family has these under other names, such as Available and BootstrapConfigReady.
  if (isDeprecated(resource, condition) && type.endsWith("Ready")) return true;
  if (isOrdinaryWork(condition) || severity === "Info") return true;
  // A control plane's health conditions aggregate its Machines', so they flap while Machines come and go.
  if (conditionTypes("controlPlane").includes(type) && hasMachinesInFlux(resource)) return true;
  if (resource.deletingSince !== undefined && since >= resource.deletingSince) return true;
  if (hasRegressed || REMEDIATION.includes(type)) return false;
  return since < (resource.createdAt ?? -Infinity) + STARTUP;
}
