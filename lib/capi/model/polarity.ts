import type { Condition } from "@/lib/kube/conditions";
import { memoize } from "@/lib/kube/memoize";
import { conditionTypes } from "../providers";

// These conditions have negative polarity: False is their normal status.
const ACTIVITY =
  /^(Paused|RollingOut|ScalingUp|ScalingDown|Remediating)$|(Creating|Updating|Upgrading|Deleting|Progressing|Reconciling)$/;
const PROBLEM = /^(?!No[A-Z]).*(Degraded|Failed|Failure|Error|Exceeded|Stalled)$/;

type Polarity = "positive" | "activity" | "problem" | "none";

const polarityOf = memoize((type: string): Polarity => {
  if (conditionTypes("informational").includes(type)) return "none";
  return ACTIVITY.test(type) ? "activity" : PROBLEM.test(type) ? "problem" : "positive";
});

export function isNormal({ type, status }: Condition): boolean {
  const polarity = polarityOf(type);
  return polarity === "none" || (polarity === "positive") === (status === "True");
}

/** True means that work is under way, not that something is wrong. */
export const isActivity = ({ type }: Condition): boolean => polarityOf(type) === "activity";

/** Some providers leave such a condition out of Ready. */
export const isHealthCondition = ({ type }: Condition): boolean =>
  type.endsWith("Healthy") || type.endsWith("HealthyCondition");
