import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { constants, gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { mayRead, startApiServer, tokenOf, writeKubeconfig } from "@/e2e/harness/api-server";
import { runCli, startCli } from "@/e2e/harness/cli";
import { freePorts } from "@/e2e/harness/daemon";
import { eventually } from "@/e2e/harness/observed-source";
import { loadCluster, writeImpatientConfig } from "@/e2e/harness/remedies";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";

const MARKER = "marker-of-a-secret";

let server, config, healthy;
beforeAll(async () => {
  server = await startApiServer("recorded");
  await server.installCrds("v1beta1");
  config = await writeImpatientConfig(server.folder);
  healthy = await loadCluster(server, { release: "v1.10" });
  await loadCluster(server, { release: "v1.10" }, (draft) => leaveStaleFailure(draft));
});
afterAll(() => server.stop());

const unused = (extension = "") => join(server.folder, randomUUID() + extension);
const json = async (...args) => JSON.parse((await runCli([...args, "--config", config, "--output", "json"])).stdout);
const textOf = async (file) => gunzipSync(await readFile(file), { finishFlush: constants.Z_SYNC_FLUSH }).toString();
const untilWritten = (file, text) => eventually(async () => expect(await textOf(file)).toMatch(text));

async function startRecorder() {
  const file = unused(".jsonl.gz");
  const recorder = startCli(["record", "--kubeconfig", server.kubeconfig, "--to", file]);
  onTestFinished(() => void recorder.child.kill("SIGKILL"));
  await untilWritten(file, /"state":"connected"/);
  return { ...recorder, file };
}

test("a replay shows what the live fleet showed, and the file holds no secret", async () => {
  const { child, result, file } = await startRecorder();
  const check = async () => (await json("check", "--kubeconfig", server.kubeconfig)).findings;
  const metadata = { name: "planted", namespace: "default", annotations: { "example.com/hash": MARKER } };
  const secret = await server.create({ apiVersion: "v1", kind: "Secret", metadata, data: { key: btoa(MARKER) } });

  await server.patch(healthy.cluster, { spec: { paused: true } });
  const paused = (await check()).find(({ rule }) => rule === "paused");
  const resumed = await server.patch(healthy.cluster, { spec: { paused: false } });
  await server.delete(secret);
  await untilWritten(file, `"resourceVersion":"${resumed.metadata.resourceVersion}"`);
  await untilWritten(file, /"type":"DELETED".*"name":"planted"/);
  const remaining = await check();
  child.kill("SIGTERM");
  expect(await result).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("refloat replay") });

  const { episodes } = await json("replay", file);
  expect(remaining.map(({ rule }) => rule)).toContain("stale-failure");
  expect(episodes.filter(({ closedAt }) => !closedAt).map(({ finding }) => finding)).toEqual(remaining);
  expect(episodes.filter(({ closedAt }) => closedAt)).toMatchObject([{ finding: { id: paused.id, rule: "paused" } }]);

  const written = gunzipSync(await readFile(file)).toString();
  for (const hidden of [MARKER, btoa(MARKER), tokenOf("admin")]) expect(written).not.toContain(hidden);
  expect(JSON.parse(written.trimEnd().split("\n").at(-1))).toMatchObject({ type: "BOOKMARK" });
});

test("a killed recorder leaves a file that replays, with a warning", async () => {
  const { child, result, file } = await startRecorder();
  await untilWritten(file, /"state":"connected".*\n$/);
  child.kill("SIGKILL");
  await result;
  expect(await runCli(["replay", file])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("stale-failure"),
    stderr: expect.stringMatching(/^refloat: warning: .*: cut off after line \d+/),
  });
});

test("what is forbidden or unreachable replays as unreadable, and not as missing", async () => {
  await server.grant("viewer", [mayRead(["cluster.x-k8s.io", "controlplane.cluster.x-k8s.io"])]);
  const [port] = await freePorts(1);
  const gone = { ...server.context(), name: "gone", cluster: { server: `https://127.0.0.1:${port}` } };
  const sources = ["--kubeconfig", await writeKubeconfig(unused(), [server.context("viewer"), gone]), "--all-contexts"];
  const file = unused();
  expect(await runCli(["record", ...sources, "--to", file, "--for", "0s"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/recorded: \d+ objects; cannot read .*\ngone: 0 objects; .*ECONNREFUSED/),
  });

  const places = (findings) => findings.map((one) => `${one.rule} ${one.object} ${one.managementCluster}`).sort();
  const live = places((await json("check", ...sources)).findings);
  expect(live).toContain("unreadable ManagementCluster//gone gone");
  expect(places((await json("replay", file)).episodes.map(({ finding }) => finding))).toEqual(live);
});
