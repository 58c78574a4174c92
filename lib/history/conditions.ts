// Which conditions belong on a timeline.
import { isNormal } from "@/lib/capi/model/polarity";
import type { Resource } from "@/lib/capi/model/resource";
import { CAPI_GROUP } from "@/lib/capi/names";
import type { Condition } from "@/lib/kube/conditions";
import { displayName } from "@/lib/kube/identity";
import { idOf, shorten, type Observation } from "./observation";
import { isRoutine } from "./routine";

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
