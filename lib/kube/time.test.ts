import { expect, test } from "vitest";
import { parseDuration } from "./time";

test.each([
  ["1h30m0s", 5_400_000],
  ["0s", 0],
  ["1.5d", 129_600_000],
  ["250ms", 250],
  ["", undefined],
  ["15", undefined],
  ["-5m", undefined],
  ["5 m", undefined],
])("parseDuration(%j) is %s", (text, expected) => {
  expect(parseDuration(text)).toBe(expected);
});
