import type { z } from "zod";
import { isCustomRule } from "@/lib/api/vocabulary";
import { rankOf, rankOfCustom } from "@/lib/diagnosis/causes";
import type { Settings } from "@/lib/diagnosis/run-rules";
import { RULES } from "@/lib/rules";
import { compile } from "@/lib/rules/custom/compile";
import { unreadable } from "@/lib/rules/unreadable";
import type { Config } from "./config-schema";

/** The custom rules that are on. One that is off is not run at all, and its kind is not watched. */
export const customRulesOf = ({ customRules, rules }: Config): Config["customRules"] =>
  customRules.filter(({ id }) => rules[id]?.enabled !== false);

/** The rules to run, and what the config changes about them. */
export function rulesOf(config: Config): Pick<Settings, "rules" | "overrides"> {
  const customRules = customRulesOf(config);
  const overrides = { ...config.rules };
  for (const { id, runbook } of customRules) overrides[id] = { runbook, ...overrides[id] };
  return { rules: [...RULES, ...customRules.flatMap(compile)], overrides };
}

/** The checks on rules that span several keys. */
export function checkRules(config: Config, context: z.RefinementCtx): void {
  const refuse = (message: string, ...path: PropertyKey[]) => context.addIssue({ code: "custom", message, path });
  const ids = config.customRules.map(({ id }) => id);
  for (const [index, id] of ids.entries())
    if (ids.indexOf(id) < index) refuse("an earlier rule has this id", "customRules", index, "id");

  for (const [index, { explains = [], explainedBy }] of config.customRules.entries()) {
    for (const symptom of explains.filter((id) => rankOf(id) < rankOfCustom(explainedBy)))
      refuse(
        `${symptom} does not come after all of explainedBy in the order of causes`,
        "customRules",
        index,
        "explains",
      );
  }

  const checkIds = (byId: object | undefined, ...path: PropertyKey[]) => {
    for (const id of Object.keys(byId ?? {}))
      if (isCustomRule(id) && !ids.includes(id)) refuse("customRules has no rule with this id", ...path, id);
  };
  checkIds(config.rules, "rules");
  checkIds(config.patience, "patience");
  for (const [index, { patience }] of config.managementClusters.entries())
    checkIds(patience, "managementClusters", index, "patience");

  const { enabled, severity } = config.rules[unreadable.id] ?? {};
  const why = "a fleet that cannot be read would then pass for one without findings";
  if (enabled === false) refuse(`cannot be false: ${why}`, "rules", unreadable.id, "enabled");
  if (severity === "info") refuse(`cannot be info: ${why}`, "rules", unreadable.id, "severity");
}
