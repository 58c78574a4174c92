import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { displayName, refTo } from "@/lib/kube/identity";
import { startApiServer } from "../harness/api-server";
import { runCli } from "../harness/cli";
import { freePorts } from "../harness/daemon";
import { startInbox } from "../harness/inbox";
import { startAlertmanager } from "../harness/prometheus";
import { startRefloat } from "../harness/refloat";
import { loadCluster, remediesAt } from "../harness/remedies";
import { onPath } from "../harness/system";

let server, pager, alertmanager;
beforeAll(async () => {
  [server, pager] = await Promise.all([startApiServer("west"), startInbox()]);
  await server.installCrds("v1beta1");
  alertmanager = await startAlertmanager(server.folder, pager.url);
});
afterAll(async () => {
  await alertmanager.stop();
  await Promise.all([pager.stop(), server.stop()]);
});

async function openInbox() {
  const inbox = await startInbox();
  onTestFinished(inbox.stop);
  return inbox;
}

async function configure(receivers, files = {}) {
  for (const [name, content] of Object.entries(files)) await writeFile(join(server.folder, name), content);
  const path = join(server.folder, "refloat.yaml");
  await writeFile(path, JSON.stringify({ patience: { unreadable: "5s" }, alerts: { resolveAfter: "1s", receivers } }));
  return ["--config", path];
}

const paged = (rule) => pager.received.flatMap(({ body }) => body.alerts).filter(({ labels }) => labels.rule === rule);
const statusesOf = (rule) => paged(rule).map(({ status }) => status);

test("Alertmanager and Slack hear of a finding once, through a restart during an outage, and then of its repair", async () => {
  const chat = await openInbox();
  const { cluster } = await loadCluster(server, { release: "v1.10" }, leaveStaleFailure);
  const receivers = [
    { type: "alertmanager", url: alertmanager.url, labels: { team: "platform" } },
    { type: "slack", urlFile: "slack-url" },
  ];
  const config = await configure(receivers, { "slack-url": `${chat.url}/services/MARKER-hook\r\n` });
  async function serve() {
    const refloat = await startRefloat([
      ...config,
      "--kubeconfig",
      server.kubeconfig,
      "--data-dir",
      server.folder,
      "--allow-writes",
    ]);
    onTestFinished(async () => void (await refloat.stop()));
    return refloat;
  }
  const chatted = () => chat.received.map(({ body }) => body.text.split(".")[0]);

  const first = await serve();
  await expect
    .poll(() => paged("stale-failure"))
    .toMatchObject([
      {
        status: "firing",
        labels: {
          alertname: "RefloatFinding",
          severity: "warning",
          management_cluster: "west",
          namespace: "team-1",
          team: "platform",
        },
        annotations: { object: "Cluster/team-1/edge-1" },
        generatorURL: expect.stringContaining(`${first.url}/incidents/of/`),
      },
    ]);
  await expect
    .poll(alertmanager.active)
    .toContainEqual(
      expect.objectContaining({ labels: { alertname: "RefloatHeartbeat", severity: "none", team: "platform" } }),
    );
  await expect.poll(chatted).toEqual(["Refloat: 1 firing"]);
  expect(chat.received[0].path).toBe("/services/MARKER-hook");

  await first.stop();
  await server.kill();
  const second = await serve();
  await expect.poll(() => statusesOf("unreadable")).toEqual(["firing"]);
  await server.restart();
  await expect.poll(() => statusesOf("unreadable").at(-1)).toBe("resolved");
  // Slack would tell two ends that fall in one second in one message.
  await expect.poll(chatted).toHaveLength(3);
  expect([statusesOf("unreadable"), statusesOf("stale-failure")]).toEqual([["firing", "resolved"], ["firing"]]);

  const { plan, run } = remediesAt(second.url, "west");
  expect((await run(await plan("clear-failure", cluster))).status).toBe(200);
  await expect.poll(() => statusesOf("stale-failure")).toEqual(["firing", "resolved"]);
  await expect
    .poll(chatted)
    .toEqual(["firing", "firing", "resolved", "resolved"].map((status) => `Refloat: 1 ${status}`));
  expect(first.log() + second.log()).not.toContain("MARKER");
});

test("test-alerts says of each receiver how it fared, without its URL", async () => {
  const [good, moved] = [await openInbox(), await openInbox()];
  Object.assign(moved.answer, { status: 302, headers: { location: good.url } });
  const hook = (name, url, more = {}) => ({ name, type: "webhook", url: `${url}/MARKER`, ...more });
  const config = await configure(
    [
      { type: "alertmanager", url: alertmanager.url },
      hook("token", good.url, { tokenFile: "token" }),
      hook("password", good.url.replace("//", "//ana:p%40ss@")),
      hook("moved", moved.url),
      hook("absent", `http://127.0.0.1:${(await freePorts(1))[0]}`),
    ],
    { token: "MARKER-token\n" },
  );
  const { status, stdout } = await runCli(["test-alerts", ...config, "--for", "1s"]);
  expect([status, stdout.trim().split("\n").sort()]).toEqual([
    1,
    [
      "absent: failed: it could not be reached (ECONNREFUSED)",
      "alertmanager: firing",
      "alertmanager: resolved",
      "moved: failed: it answered 302 Found",
      "password: firing",
      "password: resolved",
      "token: firing",
      "token: resolved",
    ],
  ]);
  expect(new Set(good.received.map(({ headers }) => headers.authorization))).toEqual(
    new Set(["Bearer MARKER-token", `Basic ${btoa("ana:p@ss")}`]),
  );
});

test.each([
  [[{ type: "slack" }], "alerts.receivers[0]: expected one of url, urlFile and urlEnv"],
  [[{ type: "slack", url: "hooks.example/MARKER" }], "alerts.receivers[0]: expected a URL that starts with"],
  [[{ type: "slack", urlFile: "absent" }], "alerts.receivers[0].urlFile: the file cannot be read (ENOENT)"],
  [[{ type: "slack", urlEnv: "REFLOAT_UNSET" }], "alerts.receivers[0].urlEnv: the environment variable"],
  [[{ type: "slack", url: "x", heartbeat: "daily" }], "alerts.receivers[0].heartbeat: expected a duration"],
  [Array(2).fill({ type: "slack", url: "x" }), "give each receiver a name of its own"],
])("a wrong receiver stops the start: %j", async (receivers, message) => {
  const { status, stderr } = await runCli(["serve", "--demo", "--port", "0", ...(await configure(receivers))]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("MARKER");
});

// A limit on the size of a process's files makes its writes fail as a full disk does, and needs no root.
test.skipIf(!onPath("prlimit"))(
  "on SQLite alerts go on while nothing can be stored, and one process sends them",
  async () => {
    const inbox = await openInbox();
    const dataDir = join(server.folder, "full");
    const config = await configure([{ type: "webhook", url: inbox.url }]);
    const [metricsPort] = await freePorts(1);
    const args = [...config, "--kubeconfig", server.kubeconfig, "--data-dir", dataDir];
    const limitFiles = ({ pid }, size) => execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${size}:`]);
    const metrics = async () => (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();

    const refloat = await startRefloat([...args, "--metrics-port", String(metricsPort)]);
    onTestFinished(async () => void (await refloat.stop()));
    limitFiles(refloat, 0);
    const second = runCli(["serve", "--port", "0", ...args]);
    const { cluster } = await loadCluster(server, { release: "v1.10" }, leaveStaleFailure);
    const finding = expect.objectContaining({ rule: "stale-failure", object: displayName(refTo(cluster)) });
    await expect
      .poll(() => inbox.received.flatMap(({ body }) => body.alerts))
      .toContainEqual(expect.objectContaining({ status: "firing", finding }));
    expect(await metrics()).toContain("\nrefloat_database_up 0");
    expect(await (await fetch(refloat.url)).text()).toContain("database is unavailable");
    expect(await second).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Another Refloat already sends alerts"),
    });

    limitFiles(refloat, "unlimited");
    await expect.poll(metrics).toContain("\nrefloat_database_up 1");
  },
);
