import { afterAll, beforeAll, expect, test } from "vitest";
import { mayRead, startApiServer } from "@/e2e/harness/api-server";
import { startKubelet } from "@/e2e/harness/kubelet";
import { watchFleet } from "@/e2e/harness/live-fleet";
import { loadCluster } from "@/e2e/harness/remedies";
import { set } from "@/lib/demo/draft";
import { awaitInfrastructure } from "@/lib/demo/incidents/provisioning";
import { buildProvider } from "@/lib/demo/provider";
import { minutes } from "@/lib/kube/time";
import { evidenceText } from "@/lib/testing/diagnose";
import { reconcilerError } from "@/lib/testing/providers";
import { FleetReader } from "@/server/api/fleet-reader";
import { Scope } from "@/server/auth/scope/scope";
import { ControllerLogs } from "@/server/features/findings/controller-logs";
import { getCrashLog } from "@/server/features/findings/operations";
import { pollersOf } from "@/server/fleet/log-poller";

const CONFLICT = "failed to reconcile security groups: got 409 instead";
const [capo, crashed] = ["infrastructure-openstack", "infrastructure-aws"].map((name) =>
  buildProvider(name, { now: Date.now() }),
);
const logOf = ({ pod: { metadata } }) => `${metadata.namespace}/${metadata.name}/manager`;

let server, kubelet;
beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta2");
  kubelet = await startKubelet(server);
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "openstackclusters.infrastructure.cluster.x-k8s.io" },
  };
  await server.patch(crd, { metadata: { labels: { "cluster.x-k8s.io/provider": capo.name } } });
  crashed.crash(minutes(20));
  for (const { pod } of [capo, crashed]) set(pod, { "spec.nodeName": kubelet.node });
  await server.load([...capo.objects, ...crashed.objects]);
  const lines = [];
  for (const namespace of ["retail", "media"]) {
    const { infrastructure } = await loadCluster(
      server,
      { namespace, members: 0, workers: 0, age: 0 },
      awaitInfrastructure,
    );
    lines.push(
      ...[0, 1].map((later) => reconcilerError(infrastructure, `${CONFLICT} for ${namespace}`, Date.now() + later)),
    );
  }
  kubelet.logs.set(logOf(capo), lines);
});
afterAll(() => Promise.all([kubelet?.stop(), server.stop()]));

/** Loading makes every object new, so the round is run as if minutes had passed. */
async function poll(fleet, [{ poller }] = pollersOf(fleet)) {
  await poller.poll(Date.now() + minutes(3));
  await fleet.until(() => fleet.diagnosis.isSettled);
}

const scopeOf = (namespaces) => new Scope([{ role: "viewer", managementClusters: ["*"], namespaces }]);

const crashLogFor = async (fleet, namespaces, query) =>
  getCrashLog.run({ caller: { scope: scopeOf(namespaces) }, logs: new ControllerLogs(fleet), impersonate() {} }, query);

test("one read gives each tenant its own conflict, and the next asks only for what is new", async () => {
  const fleet = await watchFleet(server);
  const pollers = pollersOf(fleet);
  await poll(fleet, pollers);
  await poll(fleet, pollers);
  expect(kubelet.requests.map(({ searchParams }) => searchParams.has("sinceTime"))).toEqual([false, true]);
  const { findings } = new FleetReader(fleet, scopeOf(["retail"])).get("findings", {});
  expect(findings).toMatchObject([{ rule: "cloud-conflict", object: "OpenStackCluster/retail/edge-1" }]);
  expect(evidenceText(findings[0])).toMatch(/^Logged 2 times, .* got 409 instead for retail$/);
  expect(JSON.stringify(findings)).not.toMatch(/media|capo-/);
});

test("without the right to read logs, the finding says so", async () => {
  const groups = ["apps", "apiextensions.k8s.io", "coordination.k8s.io", "discovery.k8s.io"];
  const capi = ["", "infrastructure.", "bootstrap.", "controlplane."].map((prefix) => `${prefix}cluster.x-k8s.io`);
  await server.grant("viewer", [mayRead([...groups, ...capi]), mayRead([""], ["pods", "services"])]);
  const fleet = await watchFleet(server, "viewer");
  await poll(fleet);
  const [finding] = new FleetReader(fleet, scopeOf(["retail"])).get("findings", {}).findings;
  expect(finding.summary).toContain("not in its status, and the log was not read");
  expect(evidenceText(finding)).toContain("Refloat may not read the provider's log");
});

test("a pending fault opens the log", async () => {
  const fleet = await watchFleet(server, undefined, {});
  await poll(fleet);
  const cluster = { managementCluster: "west", namespace: "retail", name: "edge-1" };
  const [{ id, rule }] = fleet.diagnosis.pendingOf(cluster);
  expect(rule).toBe("cloud-conflict");
  expect(await new ControllerLogs(fleet).excerpt({ ...cluster, finding: id })).toMatchObject({ lines: [{ count: 2 }] });
});

test("a crashed provider's previous run is shown, and only to those who see the whole management cluster", async () => {
  kubelet.logs.set(logOf(crashed), ["2026-06-01T12:00:09Z the present run"]);
  kubelet.logs.set(`${logOf(crashed)} previous`, ["2026-06-01T12:00:00Z panic: nil pointer"]);
  const fleet = await watchFleet(server);
  const { id } = fleet.diagnosis.findings().find(({ rule }) => rule === "provider-down");
  const query = { managementCluster: "west", finding: id };
  expect(await crashLogFor(fleet, ["*"], query)).toEqual({
    state: "read",
    pod: crashed.pod.metadata.name,
    container: "manager",
    reason: "OOMKilled",
    lines: ["panic: nil pointer"],
  });
  await expect(crashLogFor(fleet, ["retail"], query)).rejects.toMatchObject({ problem: { status: 404 } });
});
