import { expect, onTestFinished, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { buildProvider } from "@/lib/demo/provider";
import { trimAll } from "@/lib/testing/diagnose";
import { FleetReader } from "@/server/api/fleet-reader";
import { Scope } from "@/server/auth/scope/scope";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";

/** A dump without CRDs, which cannot tell which clusters a provider serves. */
async function fleetOf(...drafts) {
  const objects = trimAll(drafts.flatMap(({ objects }) => objects));
  const fleet = new Fleet([
    new MemorySource({ name: "mgmt", mode: "dump", objects, clock: { now: NOW, from: "--now" } }),
  ]);
  onTestFinished(() => fleet.stop());
  fleet.start();
  await fleet.whenReady();
  return fleet;
}

test("a provider's fault that names no cluster fails the gate of any cluster beside it", async () => {
  const provider = buildProvider("infrastructure-aws");
  provider.scaleToZero();
  const reader = new FleetReader(await fleetOf(buildCluster(), provider));
  for (const filter of [{ cluster: "retail/edge-1" }, { namespace: "retail" }, { labelSelector: "!team" }])
    expect(reader.get("check", filter)).toMatchObject({ passed: false, findings: [{ clusters: [] }] });
});

test.each([
  [["mgmt"], ["retail"], true],
  [["mgmt"], ["retial"], false],
  [["mgnt"], ["*"], false],
])("a scope of %j and %j passes only if it holds a cluster", async (managementClusters, namespaces, passed) => {
  const reader = new FleetReader(
    await fleetOf(buildCluster()),
    new Scope([{ role: "viewer", managementClusters, namespaces }]),
  );
  expect(reader.get("check", {})).toMatchObject({ passed, matchesNothing: !passed });
});
