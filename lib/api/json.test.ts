import { expect, test } from "vitest";
import { toJson } from "./json";

test("no control is left that a terminal would obey, and the value stays the same", () => {
  const text = String.fromCharCode(...Array.from({ length: 0x10000 }, (_, code) => code));
  const json = toJson({ [text]: text });
  expect(json).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u);
  expect(JSON.parse(json)).toEqual({ [text]: text });
});

test("other text stays readable", () => {
  expect(toJson(["Störung 故障 \\\u009b2J"], 1)).toBe('[\n "Störung 故障 \\\\\\u009b2J"\n]');
});
