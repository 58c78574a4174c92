import fc from "fast-check";
import { expect, test } from "vitest";
import { readEntries } from "./entries";
import { textOf } from "./excerpt";
import { parseKlog } from "./formats";

const SETTINGS = { seed: 20260601, numRuns: 500 };
const HEADER = "E0601 12:00:00.000000       1 controller.go:353] ";
const STAMP = "2026-06-01T12:00:00Z ";

const SYNTAX = ['"', "\\", "=", " ", "\t", "\n", "<", " >", "{", "}", "[", "&", ":", "err", "null", "__proto__"];
const awkward = fc.string({ unit: fc.constantFrom(...SYNTAX, HEADER, `\n${STAMP}`), maxLength: 30 });

test("klog's pairs are read as they were written, whatever their values hold", () => {
  const fields = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), awkward, { noNullPrototype: true });
  fc.assert(
    fc.property(awkward, fields, (message, fields) => {
      const pairs = Object.entries(fields).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
      expect(parseKlog(HEADER + JSON.stringify(message) + pairs.join(""))).toEqual({ level: "error", message, fields });
    }),
    SETTINGS,
  );
});

test("no damage in a log hides the entry after it", () => {
  fc.assert(
    fc.property(fc.constantFrom("", HEADER, "{", "1\terror\t"), awkward, (start, damage) => {
      const entries = readEntries(`${STAMP}${start}${damage}\n${STAMP}${HEADER}"Reconciler error" err="quota"`);
      expect(entries.map(textOf).at(-1)).toBe("Reconciler error: quota");
    }),
    SETTINGS,
  );
});
