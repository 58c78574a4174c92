import { isTrue, timesOf } from "@/lib/kube/conditions";
import { flagAt, timeAt } from "@/lib/kube/fields";
import { claimOn } from "@/lib/kube/object";
import { earliest, latest } from "@/lib/kube/time";
import { CAPI_GROUP } from "../names";
import type { Resource } from "./resource";

export interface Pause {
  by: "field" | "annotation";
  /** The field manager that set `spec.paused`. */
  manager?: string;
  since?: number;
  /** Nothing records the pause, as before Cluster API v1.9. `since` is then the last change that a controller made. */
  undated: boolean;
}

/** An object's own pause, not one that it inherits from its Cluster. */
export function pauseOf(resource: Resource): Pause | undefined {
  const byField = resource.group === CAPI_GROUP && flagAt(resource.object, "spec.paused") === true;
  if (!byField && !resource.isPaused) return undefined;
  const claim = byField ? claimOn(resource.object, "paused") : undefined;
  const recorded = earliest([resource.conditionsOf("Paused").find(isTrue)?.since, timeAt(claim, "time")]);
  const lastChange = () =>
    latest(resource.subtree.flatMap(({ createdAt, conditions }) => [createdAt, ...timesOf(conditions)]));
  return {
    by: byField ? "field" : "annotation",
    manager: claim?.manager,
    since: recorded ?? lastChange(),
    undated: recorded === undefined,
  };
}
