// Which conditions belong on a timeline.
import { CAPI_GROUP } from "@/lib/capi/names";
import { isNormal, type Resource } from "@/lib/capi/resource";
import type { Condition } from "@/lib/kube/conditions";
import { displayName } from "@/lib/kube/identity";
import { idOf, shorten, type Observation } from "./observation";

/** Good news that is worth a line even if nobody saw the bad news before it. */
const MILESTONES = ["Ready", "Available", "ControlPlaneInitialized"];

/** Where both families report a type, the v1beta2 one speaks. */
const distinctConditions = ({ conditions }: Resource): Condition[] =>
  conditions.filter(({ type }, index) => conditions.findIndex((other) => other.type === type) === index);

const isNotable = ({ group }: Resource, condition: Condition): boolean =>
  !isNormal(condition) ||
  (MILESTONES.includes(condition.type) && (group === CAPI_GROUP || group.startsWith("controlplane.")));

function observe(resource: Resource, condition: Condition, at: number): Observation {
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
  };
}

/** What the conditions' own timestamps still show. */
export const standingConditions = (resource: Resource): Observation[] =>
  distinctConditions(resource).flatMap((condition) =>
    condition.since !== undefined && isNotable(resource, condition)
      ? observe(resource, condition, condition.since)
      : [],
  );

/** A new message is no change, and neither is one good reason giving way to another. */
export function changedConditions(before: Resource, after: Resource, now: number): Observation[] {
  return distinctConditions(after).flatMap((condition) => {
    const [old] = before.conditionsOf(condition.type);
    const isNews = old
      ? old.status !== condition.status || (!isNormal(condition) && old.reason !== condition.reason)
      : isNotable(after, condition);
    if (!isNews) return [];
    // A v1beta2 condition keeps its time when only its reason changes.
    return observe(after, condition, condition.since === old?.since ? now : (condition.since ?? now));
  });
}
