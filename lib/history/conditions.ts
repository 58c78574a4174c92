// Which conditions belong on a timeline.
import { isNormal } from "@/lib/capi/model/polarity";
import type { Resource } from "@/lib/capi/model/resource";
import { CAPI_GROUP, CLUSTER } from "@/lib/capi/names";
import { conditionTypes } from "@/lib/capi/providers";
import { hasReason, type Condition } from "@/lib/kube/conditions";
import { displayName, sameKind } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { idOf, shorten, type Observation } from "./observation";

// Tells the condition changes of a cluster that is built, scaled or upgraded from those that a person should read.

/** A new object's conditions start out bad, and turn good one by one within this time. */
const STARTUP = minutes(30);

/** These conditions count Machines or repeat what an object below says, so they move whenever a Machine comes or goes. */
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
function isRoutine(resource: Resource, condition: Condition, hasRegressed = false): boolean {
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

/** Conditions whose turning True is recorded even if they were never seen False. */
const MILESTONES = ["Ready", "Available", "ControlPlaneInitialized"];

/** Where both condition families have a type, the v1beta2 condition is used. */
const distinctConditions = ({ conditions }: Resource): Condition[] =>
  conditions.filter(({ type }, index) => conditions.findIndex((other) => other.type === type) === index);

const isNotable = ({ group }: Resource, condition: Condition): boolean =>
  !isNormal(condition) ||
  (MILESTONES.includes(condition.type) && (group === CAPI_GROUP || group.startsWith("controlplane.")));

function observe(resource: Resource, condition: Condition, at: number, routine: boolean): Observation {
  const { family, type, status, reason, message, since } = condition;
  const name = idOf(resource.key, resource.object.metadata.uid, type);
  const state = isNormal(condition) || !reason || reason === type ? status : `${status} (${reason})`;
  return {
    id: idOf(name, state, since ?? at),
    at,
    type: "condition",
    object: displayName(resource),
    // True is notable for an activity such as RollingOut, but it is no trouble.
    tone: isNormal(condition) || status === "True" ? "info" : "warning",
    summary: `${type} is ${state}`,
    detail: shorten(message?.trim()),
    series: family === "v1beta1" ? { name, state } : undefined,
    routine: routine || undefined,
  };
}

/** What the conditions' own timestamps still show. */
export const currentConditions = (resource: Resource): Observation[] =>
  distinctConditions(resource).flatMap((condition) =>
    condition.since !== undefined && isNotable(resource, condition)
      ? observe(resource, condition, condition.since, isRoutine(resource, condition))
      : [],
  );

export interface ConditionChanges {
  news: Observation[];
  /** The types that are abnormal now, and not as a matter of routine. Pass them on to the object's next change. */
  abnormal: string[];
}

/** A new message is no change, and neither is one good reason giving way to another. */
export function changedConditions(
  before: Resource,
  after: Resource,
  now: number,
  abnormalBefore: readonly string[],
): ConditionChanges {
  const changes: ConditionChanges = { news: [], abnormal: [] };
  const summaries = before.conditionsOf("Ready", "Available");
  const wasReady = summaries.length > 0 && summaries.every(isNormal);
  for (const condition of distinctConditions(after)) {
    const [old] = before.conditionsOf(condition.type);
    const isGood = isNormal(condition);
    const wasShown = old && !isNormal(old) && (abnormalBefore.includes(old.type) || !isRoutine(before, old));
    const hasRegressed = old ? wasShown || isNormal(old) : wasReady;
    // Whoever reads that something broke must also read that it recovered.
    const routine = isGood && wasShown ? false : isRoutine(after, condition, hasRegressed);
    const isNews = old
      ? old.status !== condition.status || (!isGood && old.reason !== condition.reason)
      : isNotable(after, condition);
    if (!isGood && (wasShown || (isNews && !routine))) changes.abnormal.push(condition.type);
    // A v1beta2 condition keeps its time when only its reason changes.
    const at = condition.since === old?.since ? now : (condition.since ?? now);
    if (isNews) changes.news.push(observe(after, condition, at, routine));
  }
  return changes;
}
