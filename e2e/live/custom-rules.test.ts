import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { mayRead, startApiServer, writeKubeconfig } from "@/e2e/harness/api-server";
import { runCli } from "@/e2e/harness/cli";
import { startRefloat } from "@/e2e/harness/refloat";
import { loadCluster } from "@/e2e/harness/remedies";

const RUNBOOK = "https://wiki.example.com/backups";
const CONFIG = `alerts: { resolveAfter: 1s }
customRules:
  - id: custom-backup-failed
    match: { group: example.com, kind: Backup, field: { path: status.phase, value: Failed } }
    patience: 0s
    summary: A backup failed
    advice: Run it again.
    runbook: ${RUNBOOK}
`;
const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
const CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "backups.example.com" },
  spec: {
    ...{ group: "example.com", scope: "Namespaced", names: { kind: "Backup", plural: "backups" } },
    versions: [{ name: "v1", served: true, storage: true, schema }],
  },
};
const BACKUP = { apiVersion: "example.com/v1", kind: "Backup", metadata: { name: "nightly", namespace: "vault" } };
const FOUND = { rule: "custom-backup-failed", object: "Backup/vault/nightly", runbook: RUNBOOK, remedies: [] };
const CAPI_GROUPS = [
  "",
  "infrastructure.",
  "bootstrap.",
  "controlplane.",
  "addons.",
  "ipam.",
  "runtime.",
  "clusterctl.",
].map((prefix) => `${prefix}cluster.x-k8s.io`);

let server, config;
beforeAll(async () => {
  server = await startApiServer("custom-rules");
  await server.installCrds("v1beta2");
  await loadCluster(server, { release: "v1.13" });
  await writeFile((config = join(server.folder, "refloat.yaml")), CONFIG);
});
afterAll(() => server.stop());

const flagsFor = async (user = "admin") => [
  ...["--config", config, "--kubeconfig"],
  await writeKubeconfig(join(server.folder, `kubeconfig-${user}`), [server.context(user)]),
];
const setPhase = (phase) =>
  server.request("PATCH", "/apis/example.com/v1/namespaces/vault/backups/nightly", { status: { phase } });

test("serve watches a rule's kind once it is installed, and opens and closes its finding", async () => {
  const refloat = await startRefloat(await flagsFor());
  onTestFinished(() => refloat.stop());
  const findings = () =>
    expect.poll(async () => (await (await fetch(`${refloat.url}/api/v1/findings`)).json()).findings);
  await findings().toMatchObject([
    { rule: "unreadable", severity: "info", summary: expect.stringContaining("Backup is not visible") },
  ]);
  await server.load([CRD]);
  await server.load([BACKUP]);
  await findings().toEqual([]);
  await setPhase("Failed");
  await findings().toMatchObject([FOUND]);
  await setPhase("Completed");
  await findings().toEqual([]);
});

test("check finds the kind by discovery, and says so when it may not read it", async () => {
  await setPhase("Failed");
  await server.grant("viewer", [mayRead([...CAPI_GROUPS, "example.com"])]);
  await server.grant("guest", [mayRead(CAPI_GROUPS)]);
  const [viewer, guest] = [
    await runCli(["check", ...(await flagsFor("viewer"))]),
    await runCli(["check", ...(await flagsFor("guest"))]),
  ];
  expect([viewer.status, guest.status]).toEqual([1, 1]);
  expect(viewer.stdout).toMatch(/WARNING A backup failed[^]*Runbook {3}https:\/\/wiki.example.com\/backups/);
  expect(guest.stdout).toMatch(/WARNING Backup cannot be read in \S+, so the rule custom-backup-failed is not applied/);
});

test("a snapshot and a recording keep the kind, and give the same finding", async () => {
  await setPhase("Failed");
  const [snapshot, recording] = [join(server.folder, "snapshot"), join(server.folder, "recording.jsonl")];
  await runCli(["snapshot", "--to", snapshot, ...(await flagsFor())]);
  await runCli(["record", "--to", recording, "--for", "1s", ...(await flagsFor())]);
  const read = async (...args) => JSON.parse((await runCli([...args, "--config", config, "--output", "json"])).stdout);
  expect((await read("check", "--snapshot", snapshot)).findings).toMatchObject([FOUND]);
  expect((await read("replay", recording)).episodes).toMatchObject([{ finding: FOUND }]);
});

test("check counts a rule's objects, and names a path that the live CRD does not have", async () => {
  const status = { type: "object", properties: { state: { type: "string" } } };
  const strict = { openAPIV3Schema: { type: "object", properties: { status } } };
  const check = async () => (await runCli(["check", ...(await flagsFor())])).stdout;
  expect(await check()).toContain("custom-backup-failed matches 1 of 1 Backup object\n");
  await server.request("PATCH", `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${CRD.metadata.name}`, {
    spec: { versions: [{ ...CRD.spec.versions[0], schema: strict }] },
  });
  expect(await check()).toMatch(
    /matches 0 of 1 Backup object: none has its condition or field[^]*WARNING Backup has no field status.phase[^]*status has state/,
  );
});
