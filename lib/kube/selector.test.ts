import { expect, test } from "vitest";
import { labelSelectorText } from "@/lib/api/filters";
import { selectorMatcher } from "./selector";

const labels = { team: "web", env: "prod", "example.com/tier": "" };

test.each([
  ["", true],
  ["team=web", true],
  [" team == web , env != dev ", true],
  ["team=web,env=dev", false],
  ["env in (dev, prod),team", true],
  ["env notin (dev,prod)", false],
  ["region notin (eu),region!=eu,!region", true],
  ["!team", false],
  ["example.com/tier=", true],
  ["constructor", false],
  ["!constructor", true],
])("%j selects as Kubernetes does", (text, selected) => {
  expect(selectorMatcher(text)(labels)).toBe(selected);
});

test.each(["team=web,", "team:web", "team=a b", "env in (dev", "env in dev", "=web", "a/b/c", "team===web", "!a=b"])(
  "%j is refused, with the forms that work",
  (text) => {
    expect(labelSelectorText.safeParse(text).error?.issues[0].message).toMatch(/is no label selector. Write team=web/);
  },
);
