// Which rule explains which, and so the order of causes. Both follow from what each rule declares.
import { RULE_IDS, ruleOf } from "@/lib/rules";
import { CAUSES_OF_CUSTOM } from "@/lib/rules/custom/definition";

function declares(cause: string, symptom: string): boolean {
  const { category, explainedBy = [] } = ruleOf(symptom) ?? {};
  return explainedBy.includes(cause) || (ruleOf(cause)?.explains ?? []).some((it) => it === symptom || it === category);
}

const SYMPTOMS = new Map<string, Set<string>>(
  RULE_IDS.map((cause) => [cause, new Set(RULE_IDS.filter((symptom) => declares(cause, symptom)))]),
);

export const canExplain = (cause: string, symptom: string): boolean => SYMPTOMS.get(cause)?.has(symptom) === true;

const ranks = new Map<string, number>();

/** The length of the longest chain of causes above a rule. A cause always has a lower rank than its symptoms. */
export function rankOf(rule: string, path: readonly string[] = []): number {
  const known = ranks.get(rule);
  if (known !== undefined) return known;
  if (path.includes(rule)) throw new Error(`Rules explain each other in a circle: ${[...path, rule].join(", ")}`);
  const causes = RULE_IDS.filter((cause) => cause !== rule && canExplain(cause, rule));
  const rank = Math.max(0, ...causes.map((cause) => rankOf(cause, [...path, rule]) + 1));
  ranks.set(rule, rank);
  return rank;
}

/** Half a step after its causes, which puts a custom rule before every built-in rule that has the same ones. */
export const rankOfCustom = (explainedBy: readonly string[] = []): number =>
  Math.max(...[...CAUSES_OF_CUSTOM, ...explainedBy].map((cause) => rankOf(cause))) + 0.5;
