import { expect, test } from "vitest";
import { differ, isBehind } from "./versions";

test.each([
  ["v1.33.4", "v1.33.4+vendor1", false],
  ["v1.33.4", "v1.33.4-vendor.2", false],
  ["1.33", "v1.33.4", false],
  ["v1.33.4", undefined, false],
  ["v1.33.4+vendor1", "v1.33.4+vendor2", true],
  ["v1.34.0-rc.1", "v1.34.0", true],
  ["v1.3", "v1.33.4", true],
])("%s and %s differ: %s", (a, b, expected) => {
  expect([differ(a, b), differ(b, a)]).toEqual([expected, expected]);
});

test.each([
  ["v1.33.9", "v1.33.10", true],
  ["v1.33.4-vendor.9", "v1.34", true],
  ["v1.33.5-vendor.1", "v1.33.4", false],
  ["v1.33.4-vendor.1", "v1.33.4", false],
])("%s is behind %s: %s", (running, wanted, expected) => {
  expect(isBehind(running, wanted)).toBe(expected);
});
