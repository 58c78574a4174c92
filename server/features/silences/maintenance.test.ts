import { pino } from "pino";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { maintenanceRequest } from "@/lib/api/silences";
import { statusSummary } from "@/lib/api/status";
import { NOW } from "@/lib/demo/cluster";
import { DEMO_COMPONENTS } from "@/lib/demo/settings";
import { days, hours, minutes, seconds, timestamp } from "@/lib/kube/time";
import { FleetReader } from "@/server/api/fleet-reader";
import { AuditLog } from "@/server/audit/audit-log";
import { callerOf, operatorOfEverything } from "@/server/auth/caller";
import { renderPage } from "@/server/features/status/page";
import { statusSettings } from "@/server/features/status/settings";
import { StatusKeeper, StatusSpans } from "@/server/features/status/status-keeper";
import { Fleet } from "@/server/fleet/fleet";
import { createDemoSources } from "@/server/sources/demo-source";
import { outage } from "@/server/store/outage";
import { openStore } from "@/server/store/store";
import { MaintenanceKeeper } from "./maintenance";
import { SilenceKeeper } from "./silences";
import { MaintenanceTable } from "./tables";

const ANA = operatorOfEverything("ana");
const tenantOf = (namespace, role = "operator") =>
  callerOf({ name: "tia", groups: [] }, [
    { role, users: ["tia"], groups: [], managementClusters: ["*"], namespaces: [namespace] },
  ]);
const log = pino({ level: "silent" });

let store;
beforeEach(async () => {
  vi.useFakeTimers({ now: NOW });
  store = await openStore();
});
afterEach(() => void vi.useRealTimers());

const aMoment = () => vi.advanceTimersByTimeAsync(seconds(2));

async function startRefloat(mode = "demo") {
  const fleet = new Fleet(createDemoSources().map((source) => Object.assign(source, { mode })));
  const keeper = new MaintenanceKeeper({ fleet, store: store.of(fleet.sources), log });
  await keeper.start();
  fleet.start();
  onTestFinished(() => keeper.stop().then(() => fleet.stop()));
  await aMoment();
  const findings = ({ scope } = ANA) => new FleetReader(fleet, scope).get("findings", {}).findings;
  return {
    ...{ fleet, keeper, findings },
    plan: (request, caller = ANA) =>
      keeper.add(
        caller,
        maintenanceRequest.parse({ reason: "Rack move", endsAt: timestamp(NOW + hours(1)), ...request }),
      ),
    listed: ({ scope } = ANA, filter = {}) => new FleetReader(fleet, scope).get("maintenanceWindows", filter).windows,
    silenced: () => findings().flatMap(({ silence, rule, clusters }) => (silence ? `${rule} ${clusters.join()}` : [])),
  };
}

const audited = async () =>
  (await store.table(AuditLog).list({})).actions
    .map((it) => `${it.remedy} by ${it.actor} in ${it.managementCluster}`)
    .sort();

test("a window silences from its start to its end, on every replica, and is audited", async () => {
  const [first, second] = [await startRefloat(), await startRefloat()];
  const times = { startsAt: timestamp(NOW + seconds(10)), endsAt: timestamp(NOW + seconds(20)) };
  const { id } = await first.plan({ labelSelector: "team=billing", managementClusters: ["eu-north"], ...times });
  await aMoment();
  expect([second.silenced(), second.listed()]).toMatchObject([[], [{ id, active: false, clusterCount: 3 }]]);

  await vi.advanceTimersByTimeAsync(seconds(6));
  expect(second.silenced()).toEqual(["drain-blocked billing/orchard"]);
  expect(second.findings().find(({ silence }) => silence).silence).toMatchObject({ id, maintenance: true });

  await vi.advanceTimersByTimeAsync(seconds(10));
  expect([first.silenced(), second.silenced(), first.listed()]).toEqual([[], [], []]);
  expect(await audited()).toEqual(["end-maintenance by Refloat in eu-north", "maintenance by ana in eu-north"]);
});

test("it ends on time while the database is down", async () => {
  const { plan, silenced } = await startRefloat();
  await plan({ labelSelector: "team=billing", endsAt: timestamp(NOW + seconds(5)) });
  const down = vi.spyOn(MaintenanceTable.prototype, "all").mockRejectedValue(outage(new Error("gone")));
  onTestFinished(() => down.mockRestore());
  expect(silenced()).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(seconds(5));
  expect(silenced()).toEqual([]);
});

test("a finding that also holds up a cluster outside the window is not silenced", async () => {
  const { fleet, plan, findings } = await startRefloat();
  const outageNow = () => findings().find(({ rule }) => rule === "webhook-down");
  const { managementCluster, clusters } = outageNow();
  const [namespace, name] = clusters[0].split("/");
  fleet.diagnosis.cluster({ managementCluster, namespace, name }).summary.labels = { outside: "yes" };
  await plan({ labelSelector: "!outside" });
  expect([clusters.length > 1, outageNow().silence]).toEqual([true, undefined]);
  await plan({ labelSelector: "" });
  expect(outageNow().silence).toBeDefined();
});

test("a move is silenced only if both of its sides are in the window", async () => {
  const { plan, silenced } = await startRefloat();
  for (const side of ["eu-north", "us-east"])
    await plan({ labelSelector: "team=logistics", managementClusters: [side] });
  expect(silenced()).toEqual([]);
  await plan({ labelSelector: "team=logistics" });
  expect(silenced()).toContain("move-interrupted logistics/edge-7");
});

test("what is worse than the window's severity, or holds up no cluster, is not silenced", async () => {
  const { plan, findings } = await startRefloat();
  await plan({ labelSelector: "", severity: "warning" });
  const loud = findings().filter(({ silence }) => !silence);
  expect(loud).toEqual(findings().filter(({ severity, clusters }) => severity === "critical" || clusters.length === 0));
  expect(loud.length).toBeLessThan(findings().length);
});

test("a tenant's window stays in their namespace, and never silences a provider's outage", async () => {
  const { plan, silenced } = await startRefloat();
  const refused = { problem: { status: 403 } };
  await expect(plan({ labelSelector: "" }, tenantOf("games"))).rejects.toThrow(
    "Choose a namespace. You may plan windows in games.",
  );
  await expect(plan({ labelSelector: "", namespace: "ci" }, tenantOf("games"))).rejects.toMatchObject(refused);
  await expect(plan({ labelSelector: "", namespace: "ci" }, tenantOf("ci", "viewer"))).rejects.toMatchObject(refused);
  await plan({ labelSelector: "", namespace: "games" }, tenantOf("games"));
  expect(silenced()).toEqual([]);
  await plan({ labelSelector: "", namespace: "billing" }, tenantOf("billing"));
  expect(silenced()).toEqual(["drain-blocked billing/orchard"]);
});

test("a tenant sees only the times of a wider window over their clusters, and ends only their own", async () => {
  const { keeper, plan, listed, findings } = await startRefloat();
  const wide = await plan({ labelSelector: "team=billing", reason: "Payments moves in next door" });
  const own = await plan({ labelSelector: "", namespace: "ci" });
  expect(listed(tenantOf("billing"))).toMatchObject([
    { endsAt: wide.endsAt, withheld: true, labelSelector: "", clusterCount: 3, mayEnd: false },
  ]);
  expect(JSON.stringify(listed(tenantOf("billing")))).not.toMatch(/next door|\bana\b/);
  expect(findings(tenantOf("billing"))[0].silence).toMatchObject({ actor: "an operator", maintenance: true });
  expect(JSON.stringify(findings(tenantOf("billing")))).not.toContain("next door");
  expect(listed(tenantOf("ci", "viewer"))).toMatchObject([{ id: own.id, mayEnd: false, clusterCount: 2 }]);
  expect(listed(ANA, { labelSelector: "env=staging" })).toMatchObject([{ id: own.id }]);

  const end = (caller, { id }) => keeper.end(caller, { id, reason: "" });
  await expect(end(tenantOf("ci"), wide)).rejects.toMatchObject({ problem: { status: 404 } });
  await expect(end(tenantOf("ci", "viewer"), own)).rejects.toMatchObject({ problem: { status: 403 } });
  await end(tenantOf("ci"), own);
  expect(listed()).toMatchObject([{ id: wide.id }]);
});

test("times that cannot be meant, and an unknown place, are refused", async () => {
  const { plan } = await startRefloat();
  for (const [request, words] of [
    [{ endsAt: timestamp(NOW - minutes(1)) }, "endsAt"],
    [{ endsAt: timestamp(NOW + days(31)) }, "endsAt"],
    [{ startsAt: timestamp(NOW + hours(2)) }, "endsAt"],
    [{ startsAt: timestamp(NOW + days(91)), endsAt: timestamp(NOW + days(92)) }, "startsAt"],
    [{ managementClusters: ["mars"] }, "no management cluster called mars"],
  ])
    await expect(plan({ labelSelector: "", ...request })).rejects.toThrow(words);
  expect(await audited()).toEqual([]);
});

test("one that was made on the demo silences no live namesake", async () => {
  await (await startRefloat()).plan({ labelSelector: "" });
  const live = await startRefloat("live");
  expect([live.listed(), live.silenced()]).toEqual([[], []]);
});

test("the status page gets its times and components, and nothing else changes there", async () => {
  const { fleet, plan } = await startRefloat();
  const summary = () => {
    const settings = statusSettings.parse({ components: DEMO_COMPONENTS });
    const status = new StatusKeeper({ fleet, spans: store.table(StatusSpans), settings, log });
    void status.start();
    void status.stop();
    return statusSummary.parse(status.summary());
  };
  const before = summary();
  expect(before.components[0]).toMatchObject({ name: "Platform", state: "degraded" });
  const { startsAt, endsAt } = await plan({ labelSelector: "team in (platform,retail)" });
  await plan({ labelSelector: "team=billing", public: false });
  await plan({ labelSelector: "team=sandbox" });
  expect(summary()).toEqual({ ...before, maintenance: [{ startsAt, endsAt, active: true, components: ["Platform"] }] });
  expect(renderPage(summary())).toContain("Scheduled maintenance");
  expect(renderPage(summary())).not.toMatch(/Rack move|retail|core-1|\bana\b/);
});

test("a group is silenced at once, each finding by itself, and what cannot be is named", async () => {
  const { fleet, findings, silenced } = await startRefloat();
  const silences = new SilenceKeeper({ fleet, store, log });
  const drains = findings().filter(({ rule }) => rule === "drain-blocked");
  const request = {
    findings: drains.map(({ id, severity }) => ({ findingId: id, severity })),
    reason: "The shipper is being fixed",
    expiresAt: timestamp(NOW + hours(1)),
  };
  expect(await silences.addGroup(tenantOf("ci"), request)).toMatchObject({
    silences: { length: 2 },
    skipped: Array(drains.length - 2).fill({ detail: expect.stringContaining("No open finding") }),
  });
  expect(silenced()).toEqual(["drain-blocked ci/runners-1", "drain-blocked ci/runners-2"]);
  expect(silences.list(ANA, { labelSelector: "env=staging" }).total).toBe(2);
  expect(silences.list(ANA, { labelSelector: "env=dev" }).total).toBe(0);

  expect((await silences.addGroup(ANA, request)).skipped).toHaveLength(2);
  expect(await audited()).toHaveLength(drains.length);
  await expect(silences.addGroup(ANA, request)).rejects.toMatchObject({ problem: { status: 409 } });
});
