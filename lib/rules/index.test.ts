import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatDuration } from "@/lib/api/duration";
import { RULE_IDS, ruleOf } from ".";

const reference = readFileSync(new URL("../../docs/rules.md", import.meta.url), "utf8");
const entries = new Map(
  reference
    .split(/^## /m)
    .slice(1)
    .map((entry) => [entry.split("\n")[0], entry]),
);

test("the reference has an entry for each rule, and for nothing else", () => {
  expect([...entries.keys()].sort()).toEqual(RULE_IDS.toSorted());
});

test.each(RULE_IDS)("the entry of %s says what to check and when it can be wrong", (id) => {
  expect(entries.get(id)).toMatch(/\*\*Check\.\*\*[^]*\*\*Can be wrong/);
});

// `npx vitest run lib/rules/index.test.ts --update` writes them into the reference.
test("each entry has its rule's patience", async () => {
  const written = reference.replace(/^## (\S+)([^]*?\*\*Patience:\*\* )[^,.]*/gm, (_, id, entry) => {
    const { patience } = ruleOf(id);
    return `## ${id}${entry}${patience > 0 ? formatDuration(patience) : "none"}`;
  });
  await expect(written).toMatchFileSnapshot("../../docs/rules.md");
});
