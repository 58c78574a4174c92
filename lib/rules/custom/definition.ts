import type { Severity } from "@/lib/api/vocabulary";
import type { GroupKind } from "@/lib/kube/identity";
import type { Condition } from "@/lib/kube/conditions";
import { RULES } from "..";
import { NEEDS_CONTROLLERS } from "../categories";

export type Scalar = string | number | boolean;

/** An object matches if every part that is given does. A list is met by any of its entries. */
export interface Match extends GroupKind {
  /** A Kubernetes label selector. */
  selector?: unknown;
  condition?: { type: string; status: Condition["status"][]; reason?: string[] };
  /** Without `value`, the field only has to be set. */
  field?: { path: string; value?: Scalar[] };
}

/** A rule as refloat.yaml gives it. */
export interface CustomRule {
  id: string;
  match: Match;
  patience: number;
  severity: Severity;
  summary: string;
  advice: string;
  blocking: boolean;
  explains?: string[];
  explainedBy?: string[];
}

const idsOf = (rules: typeof RULES): string[] => [...new Set(rules.map(({ id }) => id))];

/** The rules that stop a cluster's controllers. They explain any custom rule in that cluster's tree. */
export const CAUSES_OF_CUSTOM = idsOf(
  RULES.filter(({ freezes, explains }) => freezes && explains?.includes("reconcile")),
);

/** The rules that a custom rule may explain. All come after `CAUSES_OF_CUSTOM` in the order of causes. */
export const SYMPTOMS_OF_CUSTOM = idsOf(RULES.filter((rule) => NEEDS_CONTROLLERS.some((it) => it === rule.category)));
