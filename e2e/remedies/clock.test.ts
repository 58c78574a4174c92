import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { displayName, refTo } from "@/lib/kube/identity";
import { hours, minutes, seconds } from "@/lib/kube/time";
import { startApiServer, writeKubeconfig } from "../harness/api-server";
import { runCli } from "../harness/cli";
import { loadCluster } from "../harness/remedies";

let server, flags;
beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta2");
  const kubeconfig = await writeKubeconfig(join(server.folder, "for-refloat"), [server.context()]);
  flags = ["--kubeconfig", kubeconfig, "--output=json"];
});
afterAll(() => server.stop());
afterEach(() => vi.unstubAllEnvs());

/** Runs the command on a machine whose clock is wrong by `offset`. */
async function runWithClock(offset, ...args) {
  const code = `const Real = Date; globalThis.Date = class extends Real {
    constructor(...given) { super(...(given.length ? given : [Date.now()])); }
    static now() { return Real.now() + ${offset}; } };`;
  vi.stubEnv("NODE_OPTIONS", `--import=data:text/javascript;base64,${btoa(code)}`);
  const { status, stdout } = await runCli([...args, ...flags]);
  return { status, ...JSON.parse(stdout) };
}

test("with Refloat's clock an hour ahead, a drain that has just begun is not skipped", async () => {
  const draft = await loadCluster(server, {}, (draft) => blockDrain(draft, draft.worker(), seconds(1)));
  const { status, guards } = await runWithClock(
    hours(1),
    "plan",
    "skip-drain",
    displayName(refTo(draft.worker().machine)),
  );
  expect(status).toBe(1);
  expect(guards.find(({ id }) => id === "overdue")).toMatchObject({
    passed: false,
    detail: expect.stringContaining("waited for only"),
  });
});

test("with Refloat's clock an hour behind, a fault is found, and the skew is reported", async () => {
  await loadCluster(server, {}, (draft) => breakNode(draft, draft.worker(), minutes(30)));
  const { status, findings, sources } = await runWithClock(-hours(1), "check");
  expect([status, findings.map(({ rule }) => rule)]).toEqual([1, ["node-unhealthy"]]);
  expect(Math.round(sources[0].clockSkewSeconds / 60)).toBe(60);
});
