import { afterAll, beforeAll, expect, test } from "vitest";
import { mayRead, startApiServer } from "@/e2e/harness/api-server";
import { startKubelet } from "@/e2e/harness/kubelet";
import { watchFleet } from "@/e2e/harness/live-fleet";
import { halfRemoveFirstMember, loadCluster } from "@/e2e/harness/remedies";
import { set } from "@/lib/demo/draft";
import { buildProvider } from "@/lib/demo/provider";
import { FleetReader } from "@/server/api/fleet-reader";
import { ControllerLogs } from "@/server/features/findings/controller-logs";

const provider = buildProvider("control-plane-ck8s", { now: Date.now() });
const leader = provider.pod.metadata.name;
const log = `cacpck-system/${leader}/manager`;

const failure = (second, namespace, name, error = "failed to remove node: status code 520") => {
  const at = `2026-06-01T12:00:${String(second).padStart(2, "0")}.123456789Z`;
  const keys = `controllerKind="CK8sControlPlane" namespace="${namespace}" name="${name}-cp" reconcileID="${second}"`;
  return `${at} E0601 12:00:00.000000       1 controller.go:324] "Reconciler error" err="${error}" ${keys}`;
};

let server, kubelet;
beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta2");
  kubelet = await startKubelet(server);
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "ck8scontrolplanes.controlplane.cluster.x-k8s.io" },
  };
  await server.patch(crd, { metadata: { labels: { "cluster.x-k8s.io/provider": provider.name } } });
  const containers = [{ name: "proxy", image: "proxy" }, ...provider.pod.spec.containers];
  set(provider.pod, { spec: { nodeName: kubelet.node, containers } });
  const standby = set(structuredClone(provider.pod), { "metadata.name": "cacpck-controller-manager-0-standby" });
  await server.load([...provider.objects, standby]);
  await loadCluster(server, { namespace: "retail", controlPlane: "CK8s" }, halfRemoveFirstMember);
  await loadCluster(server, { namespace: "retail", name: "edge-10", controlPlane: "CK8s" });
});
afterAll(() => Promise.all([kubelet?.stop(), server.stop()]));

async function reader(user?) {
  const fleet = await watchFleet(server, user);
  const [{ id }] = new FleetReader(fleet).get("findings", { rule: "control-plane-removal-stuck" }).findings;
  const logs = new ControllerLogs(fleet);
  return (name = "edge-1") => logs.excerpt({ managementCluster: "west", namespace: "retail", name, finding: id });
}

test("shows one cluster's lines from the leader's manager container, with one bounded read for all who ask", async () => {
  kubelet.logs.set(log, [
    failure(1, "retail", "edge-1"),
    failure(2, "retail", "edge-10", "a neighbour's"),
    failure(3, "media", "edge-1", "another tenant's"),
    failure(9, "retail", "edge-1"),
  ]);
  const read = await reader();
  const [excerpt] = await Promise.all([read(), read()]);
  expect(excerpt).toEqual({
    state: "read",
    provider: "control-plane-ck8s",
    pod: leader,
    since: "2026-06-01T12:00:01Z",
    caveats: [],
    lines: [
      {
        level: "error",
        object: "CK8sControlPlane/retail/edge-1-cp",
        message: "Reconciler error",
        error: "failed to remove node: status code 520",
        count: 2,
        firstAt: "2026-06-01T12:00:01Z",
        lastAt: "2026-06-01T12:00:09Z",
      },
    ],
  });
  expect(kubelet.requests.map(({ searchParams }) => Object.fromEntries(searchParams))).toMatchObject([
    { tailLines: "5000", limitBytes: "4194304", timestamps: "true" },
  ]);
  await expect(read("edge-10")).rejects.toMatchObject({ problem: { status: 404 } });
});

test("keeps the newest lines of a log that exceeds the byte limit", async () => {
  const noise = failure(1, "retail", "edge-10", "x".repeat(2000));
  kubelet.logs.set(log, [...Array(5000).fill(noise), failure(2, "retail", "edge-1", "the newest")]);
  expect(await (await reader())()).toMatchObject({ caveats: [], lines: [{ error: "the newest" }] });
});

test("says in a sentence why there is no log", async () => {
  const groups = ["", "apps", "apiextensions.k8s.io", "coordination.k8s.io", "discovery.k8s.io"];
  const capi = ["", "infrastructure.", "bootstrap.", "controlplane."].map((prefix) => `${prefix}cluster.x-k8s.io`);
  await server.grant("viewer", [mayRead([...groups.slice(1), ...capi]), mayRead([""], ["pods", "services"])]);
  expect(await (await reader("viewer"))()).toEqual({
    state: "unavailable",
    reason: "Refloat may not read this log. It needs get on pods/log in cacpck-system.",
  });

  kubelet.logs.clear();
  expect((await (await reader())()).reason).toContain(`The log of ${leader} could not be read: `);

  await server.request("DELETE", "/api/v1/namespaces/cacpck-system/pods?gracePeriodSeconds=0");
  expect((await (await reader())()).reason).toBe("control-plane-ck8s has no Pod, so there is no log.");
});
