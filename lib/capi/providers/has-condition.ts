import { isFalse, readConditions, type Condition } from "@/lib/kube/conditions";
import type { KubeObject } from "@/lib/kube/object";

/** Whether a False condition in `status.conditions` matches. */
export const hasFalseCondition = (object: KubeObject, matches: (condition: Condition) => boolean): boolean =>
  readConditions(object, "status.conditions", "v1beta1").filter(isFalse).some(matches);
