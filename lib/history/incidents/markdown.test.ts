import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { handover, postMortem } from "./markdown";

const AT = "2026-06-01T12:00:00Z";
const urlOf = (id) => `https://ops.example.com/incidents/${id}`;

const recordWith = (text) => ({
  ...{ id: "1", summary: text, openedAt: AT, severity: "warning", clusterCount: 1, assignee: text, recurrences: [] },
  finding: {
    rule: "r",
    managementCluster: text,
    object: text,
    summary: text,
    since: AT,
    evidence: [{ object: text, detail: text }],
  },
  clusters: [{ managementCluster: text, namespace: "shop", name: "web", labels: { team: text } }],
  changes: [{ at: AT, manager: text, object: text, operation: "update", fields: [{ field: text, from: text }] }],
  revisions: [{ at: AT, severity: "warning", summary: text }],
  updates: [{ at: AT, actor: text, type: "note", text }],
  actions: [{ at: AT, actor: text, remedy: "pause", object: text, reason: text, result: "written" }],
  laterChanges: [{ at: AT, manager: text, object: text, operation: "update", fields: [{ field: text, to: text }] }],
  windows: [{ actor: text, reason: text, startsAt: AT, endsAt: AT, severity: "critical" }],
  silence: { actor: text, reason: text, expiresAt: AT },
  ...{ watchedBefore: "part", notObserved: [{ since: AT, until: AT }] },
});

const EXPORTS = {
  postMortem: (text) => postMortem(recordWith(text), urlOf),
  handover: (text) =>
    handover(
      { period: { from: 0, to: 1 }, filter: text, records: [recordWith(text)], total: 1, notObserved: [] },
      urlOf,
    ),
};

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
// Without the transform that finds bare addresses in any text, which no escape can prevent.
const [{ transforms, ...autolinks }, ...others] = gfmFromMarkdown();
const parse = (markdown) =>
  nodesOf(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [autolinks, ...others] }));
const structureOf = (nodes) => nodes.flatMap(({ type, url }) => (type === "text" ? [] : (url ?? type)));

const MARKUP = [
  "# ",
  "\n",
  "\n\n",
  "```",
  "`",
  "[a](https://example.com)",
  "![a](b)",
  "<img src=x>",
  "**",
  "~~",
  "| a |",
];
const markup = fc
  .array(
    fc.constantFrom(...MARKUP, "- [ ] ", "> ", "\\", "&amp;", "www.example.com", "https://example.com", " ", "==="),
  )
  .map((parts) => `${parts.join("")}x`);

test.each(Object.keys(EXPORTS))("text from clusters and people adds nothing to the structure of a %s", (name) => {
  const plain = structureOf(parse(EXPORTS[name]("x")));
  expect(plain).toContain(urlOf("1"));
  fc.assert(
    fc.property(markup, (text) => {
      const nodes = parse(EXPORTS[name](text));
      expect(structureOf(nodes)).toEqual(plain);
      expect(nodes).toContainEqual(expect.objectContaining({ type: "code", value: text }));
    }),
    { seed: 17, numRuns: 150 },
  );
});

test.each(Object.keys(EXPORTS))("a %s holds no control or direction character", (name) => {
  const markdown = EXPORTS[name]("\u202e# a\u001b[2J\u009b\u2066\r\nb\rc\td");
  expect(markdown).not.toMatch(/[\r\u001b\u009b\u202e\u2066]/);
  expect(structureOf(parse(markdown))).toEqual(structureOf(parse(EXPORTS[name]("x"))));
  expect(parse(markdown)).toContainEqual(expect.objectContaining({ type: "code", value: "�# a�[2J��\nb\nc\td" }));
});
