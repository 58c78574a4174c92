import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { scratchConfig } from "@/e2e/harness/config-file";
import { configJsonSchema } from "./config-schema";

const ROOT = join(import.meta.dirname, "../../..");
const schema = configJsonSchema();
const validate = addFormats(new Ajv({ allowUnionTypes: true })).compile(schema);

const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
// The other YAML in the manual is Helm's, Kubernetes' or Prometheus'.
const EXAMPLES = PAGES.filter((page) => page.endsWith(".md"))
  .flatMap((page) =>
    [...readFileSync(join(ROOT, page), "utf8").matchAll(/^( *)```yaml\n(.*?)^ *```/gms)].map(([, indent, text]) => ({
      page,
      text: text.replace(new RegExp(`^${indent}`, "gm"), ""),
    })),
  )
  .filter(({ text }) => !/^#.*values/.test(text) && Object.hasOwn(schema.properties, /^\w+(?=:)/m.exec(text)?.[0]));

const config = scratchConfig();
const refloatAccepts = (text) => config.load(text).then(Boolean, () => false);

test("the manual's examples are found", () => {
  expect(EXAMPLES.map(({ page }) => page)).toEqual(
    expect.arrayContaining(["docs/configuration.md", "docs/sso.md", "docs/status.md"]),
  );
});

test.each(EXAMPLES)("it accepts an example in $page", ({ text }) => {
  validate(load(text));
  expect(validate.errors).toBeNull();
});

const AUTH = `publicUrl: https://refloat.example.com
auth:
  proxy: { trustedPeers: [127.0.0.1] }
  bindings: [{ role: viewer, users: [a], managementClusters: ["*"], namespaces: ["*"] }]
`;

test.each([
  [true, "patience: { paused: 1h30m, drain-blocked: 0.5d, hook-blocked: 250ms }"],
  [true, "patience:\n  # paused: 1h\nstatus:\n  port:"],
  [
    true,
    `${AUTH}managementClusters: [{ impersonate: true }, { impersonate: false }, { impersonate: { userPrefix: x } }]`,
  ],
  [false, `${AUTH}managementClusters: [{ impersonate: { prefix: x } }]`],
  [false, `${AUTH}managementClusters: [{ impersonate: { userPrefix: 1 } }]`],
  [false, `${AUTH}managementClusters: [{ impersonate: always }]`],
  [false, AUTH.replace('namespaces: ["*"]', "namespaces: null")],
  [true, "labels: [team, example.com/env]\nlinks: [{ name: Logs, url: 'https://logs.example.com/{name}' }]"],
  [false, "labels: team"],
  [false, "prot: 3000"],
  [false, "port: 70000"],
  [false, "managementClusters: [{ contxt: west }]"],
  [false, "managementClusters: [{ patience: { paused: soon } }]"],
  [false, "patience: { no-such-rule: 5m }"],
  [false, "status: { components: [{ name: a, selector: { labels: {} } }] }"],
  ...["30", '"30"', '""', "1w", "5 m", "-5m", "5M", "1.m", "5m!"].map((text) => [false, `retention: ${text}`]),
])("it and Refloat both say %s to %j", async (verdict, text) => {
  expect([validate(load(text)), await refloatAccepts(text)]).toEqual([verdict, verdict]);
});
