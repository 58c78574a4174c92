import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesWildcard } from "./selector";

const textOf = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });

test("it matches what the same regular expression does", () => {
  fc.assert(
    fc.property(textOf("a", "b", "*"), textOf("a", "b"), (pattern, text) => {
      expect(matchesWildcard(pattern, text)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text));
    }),
    { seed: 19, numRuns: 2000 },
  );
});

test.each(["Prod (EU)", "Prod?EU", "Prod [E]U", "{Prod EU,x}", "(*)".repeat(50)])(
  "in %j only * is special",
  (pattern) => {
    expect([matchesWildcard(pattern, "Prod EU"), matchesWildcard(pattern, pattern)]).toEqual([false, true]);
  },
);
