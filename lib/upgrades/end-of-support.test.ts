import { expect, test } from "vitest";
import { supportOf } from "./end-of-support";

test.each([
  ["v1.33", "2026-03-01T00:00:00Z", "supported"],
  ["v1.33", "2026-06-28T23:59:59Z", "ending"],
  ["v1.33", "2026-06-29T00:00:00Z", "ended"],
  ["v1.99", "2026-03-01T00:00:00Z", "unknown"],
])("%s at %s is %s", (version, at, support) => {
  expect(supportOf(version, Date.parse(at)).support).toBe(support);
});

test("the config's date comes first", () => {
  expect(supportOf("v1.33", Date.parse("2026-12-01"), { "v1.33": "2028-01-31" })).toEqual({
    support: "supported",
    endOfSupport: "2028-01-31",
    source: "config",
  });
});
