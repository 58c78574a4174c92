import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { startApiServer } from "../harness/api-server";
import { freePorts } from "../harness/daemon";
import { startInbox } from "../harness/inbox";
import { findPromtool } from "../harness/prometheus";
import { startRefloat } from "../harness/refloat";
import { loadCluster, remediesAt } from "../harness/remedies";
import { rawGet } from "../harness/visitor";

const FILES = join(import.meta.dirname, "../../deploy/helm/refloat/files");
const RULES = join(FILES, "prometheus-rules.yaml");

let promtool, server, inbox, refloat, port, cluster;
beforeAll(async () => {
  promtool = await findPromtool();
  [server, inbox, [port]] = await Promise.all([startApiServer("west"), startInbox(), freePorts(1)]);
  await server.installCrds("v1beta1");
  ({ cluster } = await loadCluster(server, { release: "v1.10" }, leaveStaleFailure));
  await loadCluster(server, { release: "v1.10" });
  inbox.answer.status = 404;
  const config = {
    metrics: { port },
    alerts: { resolveAfter: "1s", receivers: [{ type: "webhook", url: inbox.url }] },
  };
  const path = join(server.folder, "refloat.yaml");
  writeFileSync(path, JSON.stringify(config));
  refloat = await startRefloat(["--config", path, "--kubeconfig", server.kubeconfig, "--allow-writes"]);
});
afterAll(async () => {
  await refloat.stop();
  await Promise.all([inbox.stop(), server.stop()]);
});

const scrape = async () => (await rawGet(port, "/metrics", { host: "refloat.monitoring.svc" })).body;
const series = async () =>
  Object.fromEntries(
    [...(await scrape()).matchAll(/^(refloat_\S+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  );

test("promtool accepts the metrics and the rules, and the rules fire when they should", async () => {
  expect(promtool(["check", "metrics"], await scrape())).toEqual({ status: 0, output: "" });
  expect(promtool(["check", "rules", RULES])).toMatchObject({ status: 0 });
  expect(promtool(["test", "rules", join(import.meta.dirname, "rules-test.yaml")])).toMatchObject({ status: 0 });
});

test("the dashboard's queries parse, and they, the rules and the manual name the metrics that there are", async () => {
  const dashboard = readFileSync(join(FILES, "grafana-dashboard.json"), "utf8");
  const queries = JSON.parse(dashboard).panels.flatMap(({ targets }) => targets);
  const path = join(server.folder, "queries.json");
  const rules = queries.map(({ expr }, index) => ({ record: `query:${index}`, expr }));
  writeFileSync(path, JSON.stringify({ groups: [{ name: "dashboard", rules }] }));
  expect(promtool(["check", "rules", path])).toMatchObject({ status: 0 });

  const namesIn = (text) => [...new Set(text.match(/\brefloat_[a-z_]+/g))].sort();
  const served = namesIn(await scrape());
  expect(served).toEqual(expect.arrayContaining(namesIn(dashboard + readFileSync(RULES, "utf8"))));
  expect(namesIn(readFileSync(join(import.meta.dirname, "../../docs/reference/metrics.md"), "utf8"))).toEqual(served);
});

test("its port has the metrics and the probes, and nothing else, and the console has no metrics", async () => {
  const statusOf = async (path) => (await rawGet(port, path)).status;
  expect(await Promise.all(["/healthz", "/readyz", "/", "/status", "/api/v1/findings"].map(statusOf))).toEqual([
    200, 200, 404, 404, 404,
  ]);
  expect((await rawGet(refloat.port, "/metrics")).status).toBe(404);
});

test("the metrics follow a finding, a failing receiver, a remedy and an outage", async () => {
  const finding =
    'refloat_findings{management_cluster="west",rule="stale-failure",severity="warning",silenced="false"}';
  const inState = (state) => `refloat_clusters{management_cluster="west",state="${state}"}`;
  const [up, lag] = ["up", "lag_seconds"].map((name) => `refloat_source_${name}{management_cluster="west"}`);
  const written = 'refloat_remedies_total{remedy="clear-failure",result="written"}';
  await expect.poll(series).toMatchObject({
    ...{ [finding]: 1, [inState("stuck")]: 1, [inState("healthy")]: 1, [up]: 1, [written]: 0 },
    ...{ refloat_database_up: 1, refloat_alert_sender: 1, 'refloat_alert_receiver_failing{receiver="webhook"}': 1 },
    'refloat_alert_deliveries_total{receiver="webhook",result="failed"}': 1,
  });

  const { plan, run } = remediesAt(refloat.url, "west");
  await run(await plan("clear-failure", cluster));
  await expect.poll(series).toMatchObject({ [written]: 1, [inState("stuck")]: 0 });
  await expect.poll(series).not.toHaveProperty([finding]);

  await server.kill();
  await expect.poll(series).toMatchObject({ [up]: 0, [inState("unknown")]: 2, [inState("healthy")]: 0 });
  await expect.poll(async () => (await series())[lag]).toBeGreaterThan(6);
});
