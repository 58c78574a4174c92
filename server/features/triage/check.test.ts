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

test("it names a dump's skipped files and counts each custom rule's objects, but not for a tenant", async () => {
  const skippedFiles = [{ file: "dump/notes.txt", reason: "it holds no Kubernetes object" }];
  const objects = trimAll(buildCluster({ workers: 2 }).objects);
  const machines = objects.filter(({ kind }) => kind === "Machine").length;
  const ruleOf = (match) => ({ id: "custom-a", match: { group: "cluster.x-k8s.io", kind: "Machine", ...match } });
  const running = { path: "status.phase", value: ["Running"] };
  const fleet = new Fleet([new MemorySource({ name: "mgmt", mode: "dump", objects, skippedFiles })], {}, undefined, [
    ruleOf({ field: running }),
    ruleOf({ field: { ...running, value: ["Failed"] } }),
    ruleOf({ condition: { type: "Redy", status: ["False"] } }),
    ruleOf({ field: running, selector: { matchLabels: { pool: "gpu" } } }),
  ]);
  onTestFinished(() => fleet.stop());
  fleet.start();
  await fleet.whenReady();
  expect(new FleetReader(fleet).get("check", {}).sources).toMatchObject([
    {
      skippedFiles,
      customRules: [
        { objects: machines, selected: machines, reporting: machines, matching: machines },
        { reporting: machines, matching: 0 },
        { selected: machines, reporting: 0 },
        { objects: machines, selected: 0 },
      ],
    },
  ]);
  const tenant = new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: ["retail"] }]);
  expect(JSON.stringify(new FleetReader(fleet, tenant).get("check", {}))).not.toMatch(/notes.txt|custom-a/);
});
