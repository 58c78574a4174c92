// `npm run fixture` uses the built Refloat, and keeps the databases that this leaves. It never replaces one.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Sqlite from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { hours, timestamp } from "@/lib/kube/time";
import { MIGRATIONS } from "@/server/store/migrate";
import { startApiServer } from "../harness/api-server";
import { startInbox } from "../harness/inbox";
import { startPostgres } from "../harness/postgres";
import { loadCluster } from "../harness/remedies";
import { startSso } from "../harness/sso";
import { makeToken } from "../harness/tokens";
import { Visitor } from "../harness/visitor";

const FIXTURE = join(import.meta.dirname, "fixtures", Object.keys(MIGRATIONS).at(-1));

/** One cluster is repaired, one is silenced, and one stays stuck. */
async function work(database) {
  const [server, inbox] = await Promise.all([startApiServer("west"), startInbox()]);
  onTestFinished(async () => void (await Promise.all([server.stop(), inbox.stop()])));
  await server.installCrds("v1beta1");
  for (const namespace of ["repaired", "silenced", "stuck"])
    await loadCluster(server, { release: "v1.10", namespace }, leaveStaleFailure);
  const config = { ...database, alerts: { resolveAfter: "1s", receivers: [{ type: "webhook", url: inbox.url }] } };
  const sso = await startSso({ config, args: ["--kubeconfig", server.kubeconfig, "--allow-writes"] });
  onTestFinished(sso.stop);
  const petra = await new Visitor(sso.url).signIn("petra");
  const api = (path, body?) => petra.json(`/api/v1/${path}`, body);
  const alerts = () => inbox.received.flatMap(({ body }) => body.alerts).length;
  await petra.follow("/auth/start");
  await expect.poll(alerts).toBe(3);

  const { id: planId } = await api("plans", {
    managementCluster: "west",
    remedy: "clear-failure",
    object: "Cluster/repaired/edge-1",
  });
  for (const reason of ["Störung behoben", "A second click"])
    await api("actions", { planId, reason, confirm: "edge-1", acknowledged: [] });
  const [{ id: findingId }] = (await api("findings?namespace=silenced")).findings;
  await api("silences", { findingId, reason: "Vendor ticket 42", expiresAt: timestamp(Date.now() + hours(4)) });
  await server.patchStatus(
    { apiVersion: "cluster.x-k8s.io/v1beta1", kind: "Cluster", metadata: { namespace: "repaired", name: "edge-1" } },
    {
      phase: "Provisioned",
      conditions: [
        {
          type: "Ready",
          status: "False",
          reason: "ScalingUp",
          severity: "Info",
          lastTransitionTime: timestamp(Date.now()),
        },
      ],
    },
  );
  await expect.poll(alerts).toBe(5);
  await expect
    .poll(() => api("actions?result=written&remedy=clear-failure"))
    .toMatchObject({ actions: [{ outcome: "resolved" }] });
  const [{ id }] = (await api("incidents?namespace=stuck")).incidents;
  await api("incidents/updates", { ids: [id], type: "note", text: "Waiting for the vendor" });
  await makeToken(petra, { name: "deploy" });
  const [startsAt, endsAt] = [1, 2].map((later) => timestamp(Date.now() + hours(later)));
  await api("maintenance-windows", { labelSelector: "team=web", reason: "Patching", startsAt, endsAt });
  const deployment = { apiVersion: "cluster.x-k8s.io/v1beta1", kind: "MachineDeployment" };
  await server.patch(
    { ...deployment, metadata: { namespace: "stuck", name: "edge-1-workers" } },
    { spec: { template: { spec: { version: "v1.34.3" } } } },
  );
  await expect.poll(() => api("changes")).toMatchObject({ total: 1 });
  await expect.poll(() => api("upgrades")).toMatchObject({ total: 1 });
  await sso.stop();
}

test.skipIf(existsSync(`${FIXTURE}.db`))("SQLite", async () => {
  const dataDir = await mkdtemp(join(tmpdir(), "refloat-fixture-"));
  onTestFinished(() => rm(dataDir, { recursive: true }));
  await work({ dataDir });
  const database = new Sqlite(join(dataDir, "refloat.db"));
  database.prepare("vacuum into ?").run(`${FIXTURE}.db`);
  database.close();
});

test.skipIf(existsSync(`${FIXTURE}.sql`))("PostgreSQL", async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const databaseUrl = await postgres.createDatabase();
  await work({ databaseUrl });
  const dump = execFileSync(join(postgres.programs, "pg_dump"), ["--inserts", "--no-owner", databaseUrl], {
    encoding: "utf8",
  });
  // Without comments, psql's own commands, and settings that another version of PostgreSQL may lack.
  writeFileSync(`${FIXTURE}.sql`, dump.replace(/^(--|\\|SET |SELECT pg_catalog|$).*\n/gm, ""));
});
