// The command line as a gate, and as a client of a running Refloat.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import { label } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { hours, timestamp } from "@/lib/kube/time";
import { listen } from "@/server/api/http/listen";
import { writeKubeconfig } from "./harness/api-server";
import { runCli } from "./harness/cli";
import { freePorts } from "./harness/daemon";
import { startSso } from "./harness/sso";
import { makeToken } from "./harness/tokens";
import { Visitor } from "./harness/visitor";

const folder = mkdtempSync(join(tmpdir(), "refloat-client-"));
const SOURCES = ["--snapshot", `eu-west=${join(folder, "dump.json")}`, "--now", timestamp(NOW)];
const [well, stuck] = ["retail", "billing"].map((namespace) => buildCluster({ namespace }));

let sso, petra, env;
beforeAll(async () => {
  label(well.cluster, "team", "shop");
  blockDrain(stuck, stuck.worker(), hours(1));
  const items = [...crdsFor("v1beta2"), ...well.objects, ...stuck.objects];
  writeFileSync(join(folder, "dump.json"), JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  sso = await startSso({ args: SOURCES });
  petra = await new Visitor(sso.url).signIn("petra");
  env = { REFLOAT_TOKEN: `${(await makeToken(petra)).secret}\n` };
});
afterAll(async () => {
  await sso.stop();
  rmSync(folder, { recursive: true });
});

const remote = (args, given = env) => runCli([...args, "--server", sso.url], { env: given });

test.each([
  ["check", 1],
  ["check --selector team=shop --output json", 0],
  ["check --namespace billing --fail-on critical", 0],
  ["check --cluster billing/edge-1", 1],
  ["check --namespace billing --selector team=shop", 2],
  ["check --on nowhere", 2],
  ["plan pause Cluster/retail/edge-1", 0],
  ["plan clear-failure Cluster/retail/edge-1 --on eu-west --output json", 1],
  ["plan pause Cluster/retail/absent", 2],
  ["check-move --namespace billing", 1],
  ["check-move --namespace absent", 2],
  ["wait --cluster billing/edge-1", 1],
])("%s exits %i, and prints the same from a server", async (command, status) => {
  const args = command.split(" ");
  const [own, asked] = await Promise.all([runCli([...args, ...SOURCES]), remote(args)]);
  expect(own.status, own.stderr).toBe(status);
  expect(asked).toEqual(own);
});

test("check-upgrade gives the same verdicts from a server, which adds what its history knows", async () => {
  const args = ["check-upgrade", "--to", "v1.34.1", "--output", "json"];
  const results = await Promise.all([runCli([...args, ...SOURCES]), remote(args)]);
  const [own, asked] = results.map(({ status, stdout }) => [status, JSON.parse(stdout).verdicts]);
  expect([asked, own[0]]).toEqual([own, 1]);
});

test("a finding that is silenced on the server is printed, and does not fail", async () => {
  const [{ id: findingId }] = (await petra.json("/api/v1/findings")).findings;
  await petra.json("/api/v1/silences", { findingId, reason: "Accepted", expiresAt: timestamp(Date.now() + hours(1)) });
  expect(await remote(["check"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Silenced .* by petra@example.com: Accepted[^]*0 findings, 0 advisories, 1 silenced/),
  });
});

test("what cannot be read never passes a gate", async () => {
  const cluster = { server: `https://127.0.0.1:${(await freePorts(1))[0]}` };
  const kubeconfig = await writeKubeconfig(join(folder, "kubeconfig"), [
    { name: "lost", cluster, user: { token: "none" } },
  ]);
  const withLost = [...SOURCES.slice(0, 2), "--kubeconfig", kubeconfig, "--context", "lost"];
  const gate = ["check", "--selector", "team=shop", "--fail-on", "critical"];
  expect(await runCli([...gate, ...withLost])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Not all of lost can be judged"),
  });
  const input = JSON.stringify(well.cluster);
  expect(await runCli([...gate, "--snapshot", "-"], { input })).toMatchObject({ status: 1 });
});

test("a mistake in the address or the token is named, and the token is sent nowhere else", async () => {
  const asked = [];
  const proxy = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(302, { location: "/elsewhere" }).end();
  });
  const proxyUrl = `http://127.0.0.1:${await listen(proxy, "127.0.0.1", 0)}`;
  onTestFinished(() => void proxy.close());
  const results = await Promise.all([
    remote(["check"], { REFLOAT_TOKEN: "" }),
    remote(["check"], { REFLOAT_TOKEN: '"hunter2"' }),
    remote(["check", "--demo"]),
    runCli(["check", "--server", "refloat.example.com"], { env }),
    runCli(["check", "--server", proxyUrl], { env }),
  ]);
  const causes = ["Set REFLOAT_TOKEN", "a quote", "cannot be used with", "expected an https URL", "HTTP 302"];
  expect(results).toMatchObject(causes.map((cause) => ({ status: 2, stderr: expect.stringContaining(cause) })));
  expect([asked.length, JSON.stringify(results).includes("hunter2")]).toEqual([1, false]);
});
