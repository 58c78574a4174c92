import { expect, test } from "vitest";
import { tookEffect } from "./writes";

test.each([
  [{ spec: { paused: false } }, { spec: {} }, true],
  [{ spec: { paused: false } }, { spec: { paused: true } }, false],
  [{ spec: { paused: true } }, { spec: {} }, false],
  [{ status: { failureReason: null } }, { status: { failureReason: "UpdateError" } }, false],
  [{ metadata: { annotations: { "a.b/c": "" } } }, { metadata: {} }, false],
])("the patch %j, answered with %j, took effect: %s", (patch, returned, expected) => {
  expect(tookEffect(patch, returned)).toBe(expected);
});
