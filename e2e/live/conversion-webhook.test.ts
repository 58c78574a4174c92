import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startApiServer } from "@/e2e/harness/api-server";
import { issueServiceCertificate } from "@/e2e/harness/certificates";
import { freePorts } from "@/e2e/harness/daemon";
import { watchFleet } from "@/e2e/harness/live-fleet";
import { eventually } from "@/e2e/harness/observed-source";
import { loadCluster } from "@/e2e/harness/remedies";
import { crdsFor } from "@/lib/demo/crds";
import { set } from "@/lib/demo/draft";
import { buildProvider } from "@/lib/demo/provider";
import { FleetReader } from "@/server/api/fleet-reader";

let server;
beforeAll(async () => {
  server = await startApiServer("west");
  await server.load(crdsFor("v1beta2"));
});
afterAll(() => server.stop());

/** Converts by changing the version's name alone. */
async function startWebhook({ metadata, spec }) {
  const host = `${metadata.name}.${metadata.namespace}.svc`;
  const { cert, key } = await issueServiceCertificate(server.folder, server.authority, host);
  const webhook = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, async (incoming, reply) => {
    const { request, ...review } = await json(incoming);
    const convertedObjects = request.objects.map((object) => ({ ...object, apiVersion: request.desiredAPIVersion }));
    const response = { uid: request.uid, result: { status: "Success" }, convertedObjects };
    reply.setHeader("content-type", "application/json").end(JSON.stringify({ ...review, response }));
  });
  onTestFinished(() => webhook.close().closeAllConnections());
  await once(webhook.listen(spec.ports[0].port, spec.clusterIP), "listening");
}

test("a dead conversion webhook is one finding, hides only its own kind, and is forgotten when it returns", async () => {
  const [port] = await freePorts(1);
  const provider = buildProvider("infrastructure-openstack", { now: Date.now() });
  provider.scaleToZero();
  set(provider.service, { "spec.ports": [{ port }] });
  set(provider.endpoints, { addressType: "FQDN" });
  await server.load(provider.objects);
  await loadCluster(server, { name: "on-openstack" });
  await loadCluster(server, { name: "on-aws", infrastructure: "AWS" });

  // The upgrade: a new storage version, while the object is still stored in the old one.
  const crd = provider.convert("OpenStackCluster");
  const [old] = crd.spec.versions;
  set(crd, {
    "spec.versions": [
      { ...old, storage: false },
      { ...old, name: "v1beta2" },
    ],
    "spec.conversion.webhook.clientConfig.service.port": port,
    "spec.conversion.webhook.clientConfig.caBundle": readFileSync(server.authority.cert, "base64"),
  });
  await server.load([crd]);
  await eventually(() =>
    expect(server.list(`${crd.spec.group}/v1beta2`, "OpenStackCluster")).rejects.toThrow(/conversion webhook/),
  );

  const fleet = await watchFleet(server);
  const rules = () => new FleetReader(fleet).get("findings", {}).findings.map(({ rule }) => rule);
  const states = () =>
    Object.fromEntries(new FleetReader(fleet).get("clusters", {}).clusters.map(({ name, state }) => [name, state]));
  const report = () => new FleetReader(fleet).get("providers", {}).managementClusters[0];
  await eventually(() => expect(report().unreadableKinds).toMatchObject([{ kind: "OpenStackCluster" }]));
  await eventually(() => expect(rules()).toEqual(["webhook-down", "stored-version-stale"]));
  expect(new FleetReader(fleet).get("findings", {}).findings[0]).toMatchObject({
    object: "Deployment/capo-system/capo-controller-manager",
    evidence: expect.arrayContaining([expect.objectContaining({ object: "Service/capo-system/capo-webhook-service" })]),
  });
  expect(states()).toEqual({ "on-openstack": "unknown", "on-aws": "healthy" });
  expect(report()).toMatchObject({ providers: [{ state: "down" }], upgrade: { state: "blocked" } });

  await loadCluster(server, { name: "meanwhile", infrastructure: "AWS" });
  await eventually(() => expect(states().meanwhile).toBe("healthy"));

  await startWebhook(await server.get(provider.service));
  await server.patch(provider.deployment, { spec: { replicas: 1 } });
  await server.patchStatus(provider.deployment, { replicas: 1, readyReplicas: 1, availableReplicas: 1 });
  await server.patch(provider.endpoints, {
    endpoints: [{ addresses: ["webhook.localhost"], conditions: { ready: true } }],
  });
  await eventually(() => {
    expect(rules()).toEqual(["stored-version-stale"]);
    expect(states()).toEqual({ "on-openstack": "healthy", "on-aws": "healthy", meanwhile: "healthy" });
  });
  expect(report()).toMatchObject({ providers: [{ state: "running" }], unreadableKinds: [] });
});
