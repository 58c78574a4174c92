import { expect, test } from "vitest";
import { RULE_IDS } from "@/lib/rules";
import { canExplain, rankOf } from "./causes";

test("every cause ranks before the rules that it explains", () => {
  const pairs = RULE_IDS.flatMap((cause) => RULE_IDS.map((symptom) => [cause, symptom]));
  const explained = pairs.filter(([cause, symptom]) => cause !== symptom && canExplain(cause, symptom));
  expect(explained).toContainEqual(["provider-down", "drain-blocked"]);
  expect(explained.filter(([cause, symptom]) => rankOf(cause) >= rankOf(symptom))).toEqual([]);
});
