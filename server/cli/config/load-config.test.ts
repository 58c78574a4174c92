import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchConfig } from "@/e2e/harness/config-file";
import { loadConfig } from "./load-config";

const { folder, load } = scratchConfig();

const CLEAN =
  "port: 8080\nmanagementClusters:\n  - context: west\n    kubeconfig: west.yaml\n    patience: {paused: 2h}\n";

test("reads durations, and paths relative to the file", async () => {
  expect(await load(CLEAN)).toMatchObject({
    port: 8080,
    managementClusters: [{ context: "west", kubeconfig: join(folder, "west.yaml"), patience: { paused: 7_200_000 } }],
  });
});

test.each([
  ["CRLF and a BOM", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["a comment in Latin-1", Buffer.from(`# Zürich\n${CLEAN}`, "latin1")],
  ["document markers and comments", `# ours\n---\n${CLEAN}---\n`],
  ["a section whose lines are commented out", `${CLEAN}patience:\n#  paused: 1h\n`],
])("%s read like a clean file", async (_, text) => {
  expect(await load(text)).toEqual(await load(CLEAN));
});

test.each([
  ["prot: 80", "prot: unknown key"],
  ["port: eighty", "port: expected number, received string"],
  ["patience: {pasued: 1h}", "patience.pasued: unknown key"],
  ["patience: {paused: 15}", "patience.paused: expected a duration such as 90s, 15m, 2h or 7d"],
  [
    "managementClusters: [{namespaces: [Team A]}]",
    "managementClusters[0].namespaces[0]: expected the name of a namespace",
  ],
  [Buffer.from("port: 1\ndataDir: zürich", "latin1"), "line 2: not UTF-8 text"],
  ["port: 1\nport: 2", "line 2: not valid YAML: duplicated mapping key"],
  ...["port:\u00a080", "port\u00a0: 80", "dataDir: \u00a0data", "patience: {paused:\u00a01h}", "patience:\u00a0"].map(
    (line) => [`# ours\n${line}`, "line 2: a no-break space"],
  ),
  ["managementClusters:\n  - context:\u00a0west", "line 2: a no-break space"],
  ["patience:\n\u00a0\u00a0paused: 1h", "line 2: a no-break space"],
  ["port: 1\n---\nport: 2", "expected one YAML document"],
])("%j is refused by name", async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});

test("a no-break space within a text is kept", async () => {
  expect(await load("status:\n  title: >-\n    Etat\u00a0: tout")).toMatchObject({
    status: { title: "Etat\u00a0: tout" },
  });
});

test("a file that was named must exist", async () => {
  await expect(loadConfig(join(folder, "absent.yaml"))).rejects.toThrow("absent.yaml: no such file");
});

test.each([
  [{ operator: "In" }, "In needs at least one value"],
  [{ operator: "In", values: [] }, "In needs at least one value"],
])("refuses the selector %j", async (requirement, message) => {
  const selector = { matchExpressions: [{ key: "tier", ...requirement }] };
  await expect(load(JSON.stringify({ status: { components: [{ name: "Edge", selector }] } }))).rejects.toThrow(
    `status.components[0].selector.matchExpressions[0].values: ${message}`,
  );
});
