import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { FleetReader } from "@/server/api/fleet-reader";
import { withSyncedFleet } from "@/server/cli/open-fleet";
import { planAfresh } from "@/server/features/remedies/plan-afresh";
import { writeSnapshot } from "@/server/sources/dump/write-snapshot";
import { captureFleet } from "./snapshot";

/** Written by the release that introduced format 1. Never write it again: a new format gets a new folder. */
const FORMAT_1 = join(import.meta.dirname, "../../sources/dump/fixtures/snapshot-1");
const HUB = "arn:aws:eks:eu-west-1:111122223333:cluster/hub";

let scratch;
beforeEach(async () => {
  scratch = await mkdtemp(join(tmpdir(), "refloat-snapshot-"));
});
afterEach(() => rm(scratch, { recursive: true }));

const resultsOf = (fleet) => ({
  ...new FleetReader(fleet).get("findings", {}),
  clusters: new FleetReader(fleet).get("clusters", {}),
  rollouts: new FleetReader(fleet).get("rollouts", {}),
  moves: new FleetReader(fleet).get("moves", {}),
  providers: new FleetReader(fleet).get("providers", {}),
  sources: new FleetReader(fleet).view({ view: "fleet" }).managementClusters,
});
const open = (options) => withSyncedFleet(options, ({ fleet }) => resultsOf(fleet));

test("the demo fleet's snapshot gives the same findings, clusters, rollouts, moves and providers", async () => {
  const { sources, ...live } = await withSyncedFleet({ demo: true }, async ({ fleet }) => {
    const results = resultsOf(fleet);
    await writeSnapshot(scratch, captureFleet(fleet, Date.now()));
    return results;
  });
  expect(live.findings.map(({ rule }) => rule)).toContain("move-interrupted");
  expect(await open({ snapshot: [scratch] })).toEqual({
    ...live,
    sources: sources.map((source) => ({
      ...source,
      mode: "dump",
      clock: { now: expect.any(String), from: "capture time" },
    })),
  });
});

test("format 1 opens, with its clock, its patience, and what could not be read", async () => {
  const { findings, sources } = await open({ snapshot: [FORMAT_1] });
  expect(sources).toMatchObject([
    {
      name: HUB,
      syncStatus: "partial",
      clock: { now: "2026-06-01T12:00:00Z", from: "capture time" },
      notChecked: ["Secret is not checked: Refloat may not list and watch secrets in retail"],
    },
    { name: "lab", syncStatus: "lost", lastReadAt: "2026-06-01T11:59:52Z" },
  ]);
  expect(findings.map(({ rule, object, since }) => [rule, object, since])).toEqual([
    ["unreadable", "ManagementCluster//lab", "2026-06-01T11:59:57Z"],
    ["paused", "Cluster/retail/edge-1", "2026-06-01T11:40:00Z"],
    ["unreadable", "CustomResourceDefinition//ipaddressclaims.ipam.cluster.x-k8s.io", "2026-06-01T11:59:58Z"],
  ]);
  expect(JSON.stringify(findings[1].evidence)).toContain("flux");
});

test("a plan names the recorded context, and heeds the management cluster that was lost", async () => {
  const request = { managementCluster: HUB, remedy: "resume", object: "Cluster/retail/edge-1" };
  const { plan } = await withSyncedFleet({ snapshot: [FORMAT_1] }, ({ fleet }) => planAfresh(fleet, request));
  expect(plan.steps[0].kubectl).toContain(`--context=${HUB}`);
  expect(plan.guards.filter(({ passed }) => !passed)).toMatchObject([{ id: "twins-readable" }]);
});

test("--now and the reader's own patience win over what was recorded", async () => {
  const config = join(scratch, "refloat.yaml");
  await writeFile(config, "patience: { paused: 1h }");
  const isPaused = async (more) =>
    (await open({ snapshot: [FORMAT_1], config, ...more })).findings.some(({ rule }) => rule === "paused");
  expect(await isPaused({})).toBe(false);
  expect(await isPaused({ now: Date.parse("2026-06-01T13:00:00Z") })).toBe(true);
});

test("one management cluster may be renamed, and several may not", async () => {
  expect((await open({ snapshot: [`site=${FORMAT_1}/lab`] })).sources).toMatchObject([{ name: "site" }]);
  await expect(open({ snapshot: [`site=${FORMAT_1}`] })).rejects.toThrow(/cannot share the name "site"/);
});
