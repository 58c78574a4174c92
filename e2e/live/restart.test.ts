// What a restart, and an upgrade from the last release, must not lose.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "libsql";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { hours, timestamp } from "@/lib/kube/time";
import { startApiServer } from "../harness/api-server";
import { startInbox } from "../harness/inbox";
import { startRefloat } from "../harness/refloat";
import { loadCluster } from "../harness/remedies";

let server;
beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta2");
});
afterAll(() => server.stop());

function newDataDir() {
  const dataDir = mkdtempSync(join(tmpdir(), "refloat-restart-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  return dataDir;
}

async function serve(dataDir, config = {}) {
  const path = join(dataDir, "refloat.yaml");
  writeFileSync(path, JSON.stringify(config));
  const refloat = await startRefloat(["--kubeconfig", server.kubeconfig, "--data-dir", dataDir, "--config", path]);
  onTestFinished(async () => void (await refloat.stop()));
  const api = async (query) => (await fetch(`${refloat.url}/api/v1/${query}`)).json();
  return { ...refloat, api, findings: async (query) => (await api(`findings?${query}`)).findings };
}

test("a start that only Refloat saw survives a restart, and one that it missed is a bound", async () => {
  const [seen, missed] = [
    await loadCluster(server, { namespace: "seen" }),
    await loadCluster(server, { namespace: "missed" }),
  ];
  const deleteTemplate = (draft) => server.delete(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
  const pendingIn = (refloat, namespace) =>
    refloat.findings(`state=pending&rule=missing-reference&namespace=${namespace}`);
  const dataDir = newDataDir();
  const first = await serve(dataDir);
  await deleteTemplate(seen);
  await expect.poll(() => pendingIn(first, "seen")).toHaveLength(1);
  const [before] = await pendingIn(first, "seen");
  expect(before).not.toHaveProperty("sinceIsLowerBound");
  const stoppedAt = timestamp(Date.now());
  await first.stop();

  await deleteTemplate(missed);
  const second = await serve(dataDir);
  // The evidence no longer points at the namesake that was deleted meanwhile.
  expect(await pendingIn(second, "seen")).toEqual([{ ...before, evidence: expect.any(Array) }]);
  const [bounded] = await pendingIn(second, "missed");
  expect([bounded.sinceIsLowerBound, bounded.since >= stoppedAt]).toEqual([true, true]);
});

/** What release 0.1 called "PLEG is not healthy" on a worker of edge-1 in west, by namespace. */
const FORMER_IDS = { muted: "49b2eae0243218e8", paging: "5d1a13d12405c652" };

function databaseOfLastRelease(dataDir, drafts) {
  const path = join(dataDir, "refloat.db");
  copyFileSync(join(import.meta.dirname, "../store/fixtures/005-alerts.db"), path);
  const database = new Sqlite(path);
  const insert = (table, { content, ...columns }) => {
    const row = { ...columns, content: JSON.stringify(content) };
    const names = Object.keys(row);
    database.prepare(`insert into ${table} (${names}) values (${names.map((name) => `@${name}`)})`).run(row);
  };
  database.exec("delete from alerts");
  for (const [namespace, id] of Object.entries(FORMER_IDS)) {
    const since = drafts[namespace].ago(hours(1));
    const object = `Machine/${namespace}/${drafts[namespace].worker().machine.metadata.name}`;
    const about = { rule: "node-unhealthy", severity: "warning", object, summary: "A Node is not healthy" };
    const row = { id, finding_id: id, management_cluster: "west", in_memory: 0, namespace };
    insert("episodes", { ...row, cluster_name: "edge-1", opened_at: since, content: { ...about, id, since } });
    const place = { ...about, managementCluster: "west", id };
    if (namespace === "paging") {
      const content = { ...place, since, clusters: ["paging/edge-1"], evidence: [], remedies: [], symptoms: [] };
      insert("alerts", { receiver: "webhook", finding_id: id, content });
    } else {
      const terms = { actor: "petra", reason: "Known", createdAt: since, expiresAt: timestamp(Date.now() + hours(1)) };
      insert("silences", { ...row, content: { ...place, ...terms, findingId: id, namespace } });
    }
  }
  database.close();
}

test("a silence, an alert and a timeline of the last release carry over, through a new message and a restart", async () => {
  const drafts = {};
  for (const namespace of Object.keys(FORMER_IDS))
    drafts[namespace] = await loadCluster(server, { namespace }, (draft) => breakNode(draft, draft.worker(), hours(1)));
  const [dataDir, inbox] = [newDataDir(), await startInbox()];
  onTestFinished(inbox.stop);
  databaseOfLastRelease(dataDir, drafts);
  const config = { alerts: { resolveAfter: "1s", receivers: [{ type: "webhook", url: inbox.url }] } };
  const expectCarriedOver = (refloat, says) =>
    expect
      .poll(async () =>
        (await refloat.findings("rule=node-unhealthy")).sort((a, b) => a.object.localeCompare(b.object)),
      )
      .toMatchObject([
        {
          id: FORMER_IDS.muted,
          silence: { actor: "petra" },
          evidence: [{ detail: expect.stringContaining(says) }, {}],
        },
        { id: FORMER_IDS.paging, evidence: [{ detail: expect.stringContaining(says) }, {}] },
      ]);

  const first = await serve(dataDir, config);
  await expectCarriedOver(first, "PLEG");
  for (const draft of Object.values(drafts)) {
    breakNode(draft, draft.worker(), hours(1), "container runtime is down");
    await server.patchStatus(draft.worker().machine, draft.worker().machine.status);
  }
  await expectCarriedOver(first, "container runtime");
  await first.stop();
  const second = await serve(dataDir, config);
  await expectCarriedOver(second, "container runtime");

  const { machine } = drafts.paging.worker();
  drafts.paging.oldConditions(machine, ["NodeHealthy"], { ago: 0 });
  drafts.paging.newConditions(machine, ["NodeHealthy", "NodeReady", "Ready"], { ago: 0 });
  await server.patchStatus(machine, machine.status);
  const told = () =>
    inbox.received
      .flatMap(({ body }) => body.alerts)
      .filter(({ finding }) => finding.rule === "node-unhealthy")
      .map(({ status, finding }) => `${status} ${finding.id}`);
  await expect.poll(told).toEqual([`resolved ${FORMER_IDS.paging}`]);
  async function timeline() {
    const { entries } = await second.api("timeline?managementCluster=west&namespace=paging&name=edge-1&type=finding");
    return entries.map(({ summary }) => summary).filter((summary) => /^(Opened|Closed): A Node/.test(summary));
  }
  await expect
    .poll(timeline)
    .toEqual(["Closed: A Node is not healthy: container runtime is down", "Opened: A Node is not healthy"]);
});
