import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "@/server/api/http/listen";
import { runExecPlugin } from "@/server/sources/live/kubeconfig/exec-plugin";
import { startCli } from "../harness/cli";

/** A script whose helper hangs. The helper holds a connection to the test, which shows that it is alive. */
async function hangingPlugin() {
  const server = createServer();
  const port = await listen(server, "127.0.0.1", 0);
  onTestFinished(() => void server.close());
  const helper = `require("node:net").connect(${port}, "127.0.0.1"); process.on("SIGTERM", () => {})`;
  const started = once(server, "connection").then(([socket]) => {
    onTestFinished(() => void socket.destroy());
    return socket.resume();
  });
  return { port, started, exec: { command: "sh", args: ["-c", '"$0" -e "$1"; true', process.execPath, helper] } };
}

test("a plugin that times out takes along what it started", async () => {
  const { exec, started } = await hangingPlugin();
  const attempt = new AbortController();
  const running = runExecPlugin(exec, {}, attempt.signal);
  const helper = await started;
  attempt.abort();
  await expect(running).rejects.toThrow("did not finish in time");
  await expect.poll(() => helper.closed).toBe(true);
});

test.each(["SIGINT", "SIGTERM"])("so does one that is running when %s ends Refloat", async (signal) => {
  const { exec, started, port } = await hangingPlugin();
  const folder = await mkdtemp(join(tmpdir(), "refloat-plugin-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const kubeconfig = {
    "current-context": "west",
    contexts: [{ name: "west", context: { cluster: "west", user: "west" } }],
    clusters: [{ name: "west", cluster: { server: `https://127.0.0.1:${port}` } }],
    users: [{ name: "west", user: { exec } }],
  };
  await writeFile(join(folder, "kubeconfig"), JSON.stringify(kubeconfig));
  const { child, result } = startCli(["check", "--kubeconfig", join(folder, "kubeconfig")]);
  const helper = await started;
  child.kill(signal);
  await result;
  expect(child.signalCode).toBe(signal);
  await expect.poll(() => helper.closed).toBe(true);
});

test("a plugin that prints without end is stopped", async () => {
  await expect(runExecPlugin({ command: "yes" }, {}, new AbortController().signal)).rejects.toThrow("too much output");
});
