import { expect, test } from "vitest";
import { replaceTermsOn, termsOn } from "./selector-syntax";

test("one key's terms are read and replaced, and the others keep their meaning", () => {
  const selector = "env in (dev, test), team==web, !legacy, tier != gold";
  expect(["env", "team", "legacy", "zone"].map((key) => termsOn(selector, key))).toEqual([
    "env in (dev,test)",
    "team=web",
    "!legacy",
    "",
  ]);
  expect(replaceTermsOn(selector, "team", "team=db")).toBe("env in (dev,test),!legacy,tier!=gold,team=db");
  expect(replaceTermsOn("team=web", "team", "")).toBe("");
});
