import { expect, test } from "vitest";
import { RULE_IDS } from "@/lib/rules";
import { CAUSES } from "./causes";

test("every cause explains only itself and rules that come after it, and all are real rules", () => {
  const order = [...CAUSES.map(({ rule }) => rule), "unexplained"];
  for (const { rule, explains } of CAUSES) {
    expect(explains.filter((other) => order.indexOf(other) < order.indexOf(rule))).toEqual([]);
    expect(RULE_IDS).toEqual(expect.arrayContaining([rule, ...explains]));
  }
});
