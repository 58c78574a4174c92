import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { handoverQuery, incidentRecord, incidentsResult } from "@/lib/api/incidents";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import { trim } from "@/lib/capi/providers";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { label, set } from "@/lib/demo/draft";
import { expireCertificates } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { failInfrastructure } from "@/lib/demo/incidents/failures";
import { reportError } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { buildProvider } from "@/lib/demo/provider";
import { openingOf } from "@/lib/history/incidents/incident";
import { days, hours, minutes, seconds, timestamp } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { FleetReader, fleetReaders } from "@/server/api/fleet-reader";
import { AuditLog } from "@/server/audit/audit-log";
import { callerOf, operatorOfEverything } from "@/server/auth/caller";
import { MaintenanceKeeper } from "@/server/features/silences/maintenance";
import { SilenceKeeper } from "@/server/features/silences/silences";
import { Fleet } from "@/server/fleet/fleet";
import { openStore } from "@/server/store/store";
import { startHistory } from "./history";
import {
  exportHandover,
  exportIncident,
  findIncidentOfAlert,
  getIncident,
  getReport,
  listChanges,
  listIncidents,
  updateIncidents,
} from "./operations";
import { readTimeline } from "./read-timeline";
import { FEWEST_ON_ROSTER, rowIdOf } from "./tables/episode-rows";
import { Episodes } from "./tables/episodes";
import { IncidentTable, IncidentUpdates } from "./tables/incidents";
import { WatchSpans } from "./tables/watch-spans";

const ana = operatorOfEverything("ana");
const tenant = (role, namespace) =>
  callerOf({ name: `${namespace}-${role}`, groups: [] }, [
    { role, users: [`${namespace}-${role}`], groups: [], managementClusters: ["*"], namespaces: [namespace] },
  ]);

let store;
beforeEach(async () => {
  vi.useFakeTimers({ now: NOW, toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  store = await openStore();
});
afterEach(() => void vi.useRealTimers());

async function aMoment() {
  for (let round = 0; round < 2; round++) {
    await vi.advanceTimersByTimeAsync(seconds(1));
    for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
  }
}

async function startRefloat(retention = days(90), settings = {}) {
  let sink;
  const fleet = new Fleet([{ name: "mgmt", mode: "live", start: (given) => (sink = given), stop() {} }], settings);
  const context = { fleet, store, log: pino({ level: "warn" }) };
  const history = await startHistory({ ...context, retention });
  const as = (caller) => ({ ...context, history, caller, consoleUrl: "https://ops.example.com" });
  const incidents = {
    list: (caller, query) => listIncidents.run(as(caller), query),
    record: (caller, id) => getIncident.run(as(caller), { id }),
    ofAlert: async (caller, { id, since }) => (await findIncidentOfAlert.run(as(caller), { findingId: id, since })).id,
    update: (caller, request) => updateIncidents.run(as(caller), request),
    postMortem: async (caller, id) => (await exportIncident.run(as(caller), { id })).text(),
    handover: async (caller, query) => (await exportHandover.run(as(caller), query)).text(),
    report: (caller, query) => getReport.run(as(caller), query),
    changes: (caller, query) => listChanges.run(as(caller), query),
  };
  fleet.start();
  const stop = () => history.stop().then(() => fleet.stop());
  onTestFinished(stop);
  return {
    ...{ fleet, sink, stop, history, incidents },
    list: async (query = {}, caller = ana) => incidentsResult.parse(await incidents.list(caller, query)).incidents,
    record: async (id, caller = ana) => incidentRecord.parse(await incidents.record(caller, id)),
    async see(...drafts) {
      const objects = structuredClone(objectsOf(...drafts));
      for (const object of objects) sink.put(object);
      sink.report(syncStatusOfDump(objects));
      await aMoment();
    },
  };
}

function cluster(namespace, story = () => {}) {
  const draft = buildCluster({ namespace, name: `${namespace}-1` });
  label(draft.cluster, "team", namespace);
  story(draft);
  return draft;
}
const draining = (namespace) => cluster(namespace, (draft) => blockDrain(draft, draft.worker(), hours(1)));

function provider(isDown) {
  const draft = buildProvider("infrastructure-openstack");
  if (isDown) draft.scaleToZero();
  return draft;
}

test("each opening is an incident of its own, which keeps its evidence and labels, and to which its alert leads", async () => {
  const refloat = await startRefloat();
  await refloat.see(cluster("shop"));
  await refloat.see(draining("shop"));
  const [{ id, finding }] = await refloat.list();
  const repaired = cluster("shop", (draft) => label(draft.cluster, "team", "other"));
  await refloat.see(repaired);

  expect(await refloat.record(id)).toMatchObject({
    finding: { rule: "drain-blocked", evidence: [{ detail: expect.stringContaining("ledger-db-0") }] },
    clusters: [{ name: "shop-1", labels: { team: "shop" }, stateAfter: "healthy" }],
    ending: "cleared",
  });

  vi.setSystemTime(NOW + hours(3));
  await refloat.see(cluster("shop", (draft) => blockDrain(draft, draft.worker(), -hours(1))));
  const [again, first] = await refloat.list();
  expect([again.finding.id, again.closedAt, first.id]).toEqual([finding.id, undefined, id]);
  expect(await refloat.incidents.ofAlert(ana, finding)).toBe(id);
  expect(await refloat.incidents.ofAlert(ana, again.finding)).toBe(again.id);
  expect((await refloat.record(id)).recurrences).toMatchObject([{ id: again.id }]);

  const idsOf = async (query) => (await refloat.list(query)).map((it) => it.id);
  expect(await idsOf({ state: "closed" })).toEqual([id]);
  expect(await idsOf({ since: timestamp(NOW + hours(1)) })).toEqual([again.id]);
  expect(await idsOf({ until: timestamp(NOW + hours(1)) })).toEqual([id]);
  expect(await idsOf({ labelSelector: "team=other" })).toEqual([]);
  expect(await idsOf({ rule: "paused" })).toEqual([]);
});

test("a finding and a rollout have the changes that came before them, and not those that came after", async () => {
  const refloat = await startRefloat();
  const change = (object, field, value, ago) => {
    const time = timestamp(NOW - ago);
    const managedFields = [{ manager: "argocd-controller", time, fieldsV1: { "f:spec": { [`f:${field}`]: {} } } }];
    const raw = structuredClone(object);
    Object.assign(raw.metadata, { managedFields, generation: ago });
    set(raw, { [`spec.${field}`]: value });
    refloat.sink.put(trim(structuredClone(raw)), raw);
  };
  const [shop, other] = [cluster("shop"), cluster("other")];
  await refloat.see(shop, other);
  change(other.deployment, "replicas", 9, hours(1) + minutes(1));
  change(shop.controlPlane, "replicas", 5, hours(3));
  change(shop.deployment, "replicas", 7, hours(1) + minutes(2));
  change(shop.cluster, "paused", false, minutes(30));
  await aMoment();
  upgradeWorkers(shop, hours(1));
  blockDrain(shop, shop.worker(), hours(1));
  await refloat.see(shop, other);

  const expected = [{ object: "MachineDeployment/shop/shop-1-workers", fields: [{ from: "2", to: "7" }] }];
  const reader = new FleetReader(refloat.fleet);
  expect(reader.get("findings", {}).findings).toMatchObject([{ changes: expected }]);
  expect(reader.get("rollouts", {}).rollouts).toMatchObject([
    { changes: expected, reasons: ["Version v1.33.4, v1.34.3 required"] },
  ]);
  const { changes } = await refloat.incidents.changes(tenant("viewer", "other"), {});
  expect(new Set(changes.map((it) => it.cluster))).toEqual(new Set(["other/other-1"]));
});

describe("updates", () => {
  test("are audited, show on the finding, and leave it unsilenced", async () => {
    const refloat = await startRefloat();
    await refloat.see(draining("shop"));
    const [{ id }] = await refloat.list({ state: "unacknowledged" });
    const ben = tenant("operator", "shop");
    const update = (caller, type, text) => refloat.incidents.update(caller, { ids: [id], type, text });
    expect([await update(ana, "acknowledge"), await update(ben, "acknowledge")]).toEqual([
      { updated: 1 },
      { updated: 0 },
    ]);
    await update(ben, "take");
    await update(ben, "note", "Asked billing");

    const [finding] = new FleetReader(refloat.fleet).get("findings", {}).findings;
    expect([finding.incident, finding.silence]).toEqual([{ id, acknowledgedBy: "ana", assignee: ben.name }, undefined]);
    expect(await refloat.list({ state: "unacknowledged" })).toEqual([]);
    const { actions } = await store.table(AuditLog).list({});
    expect(actions.map(({ remedy, actor, reason }) => `${remedy} ${actor} ${reason}`).sort()).toEqual([
      "acknowledge-incident ana ",
      "note-incident shop-operator Asked billing",
      "take-incident shop-operator ",
    ]);
    await update(ana, "release");
    expect((await refloat.record(id)).assignee).toBeUndefined();
  });

  test("take an incident over in one step, and tell the later of two who take it at once", async () => {
    const refloat = await startRefloat();
    await refloat.see(draining("shop"));
    const [[{ id }], ben] = [await refloat.list(), tenant("operator", "shop")];
    const update = (caller, type, expectedAssignee) =>
      refloat.incidents.update(caller, { ids: [id], type, expectedAssignee });
    await update(ana, "take", null);
    await expect(update(ben, "take", null)).rejects.toThrow("ana has taken this incident in the meantime.");
    await update(ben, "take", "ana");
    await expect(update(ana, "release", "ana")).rejects.toHaveProperty("problem.status", 409);
    expect((await refloat.record(id)).assignee).toBe(ben.name);
  });

  test("take an operator of every incident named, or none is changed", async () => {
    const refloat = await startRefloat();
    await refloat.see(draining("shop"), draining("other"));
    const [[own], [foreign]] = [await refloat.list({ namespace: "shop" }), await refloat.list({ namespace: "other" })];
    const acknowledge = (caller, ...ids) => refloat.incidents.update(caller, { ids, type: "acknowledge" });
    await expect(acknowledge(tenant("viewer", "shop"), own.id)).rejects.toHaveProperty("problem.status", 403);
    await expect(acknowledge(tenant("operator", "shop"), own.id, foreign.id)).rejects.toHaveProperty(
      "problem.status",
      404,
    );
    expect(await refloat.list({ state: "unacknowledged" })).toHaveLength(2);
  });
});

describe("the post-mortem and the handover", () => {
  const exportsOf = async ({ incidents }, id, caller = ana) => [
    await incidents.postMortem(caller, id),
    await incidents.handover(caller, { hours: 12 }),
  ];
  const keepersOf = ({ fleet }) =>
    [SilenceKeeper, MaintenanceKeeper].map((Keeper) => new Keeper({ fleet, store, log: pino({ level: "warn" }) }));
  const until = timestamp(NOW + hours(4));

  test("say that an incident pages nobody, why and until when, and a tenant's keep a wider window's reason", async () => {
    const refloat = await startRefloat();
    await refloat.see(draining("shop"), draining("other"));
    const [[shop], [other]] = [await refloat.list({ namespace: "shop" }), await refloat.list({ namespace: "other" })];
    const [silences, maintenance] = keepersOf(refloat);
    await silences.add(ana, { findingId: other.finding.id, reason: "Vendor ticket 42", expiresAt: until });
    await maintenance.add(ana, {
      labelSelector: "team=shop",
      reason: "Rack move",
      endsAt: until,
      severity: "critical",
    });
    await aMoment();
    for (const text of await exportsOf(refloat, other.id)) {
      expect(text).toMatch(/It pages nobody until 2026-06-01 16:00:00 UTC: silenced by ana\W+text\s+Vendor ticket 42/);
      expect(text).toMatch(/12:00:\d\d UTC: Silence on Machine\/other\/\S+, by ana, until 2026-06-01 16:00:00 UTC/);
    }
    for (const text of await exportsOf(refloat, shop.id))
      expect(text).toMatch(/in maintenance, planned by ana[^]*Rack/);
    for (const text of await exportsOf(refloat, shop.id, tenant("viewer", "shop"))) {
      expect(text).toContain("Maintenance window by an operator until 2026-06-01 16:00:00 UTC");
      expect(text).not.toMatch(/Rack|\bana\b/);
    }
    expect((await refloat.record(other.id)).windows).toEqual([]);
    expect(await refloat.incidents.handover(ana, { hours: 1 })).toContain("2 that are still open page nobody.");
  });

  test("keep a window that has ended, a silence from before the opening, and the change that mended the fault", async () => {
    const refloat = await startRefloat();
    await refloat.see(draining("shop"));
    const [silences, maintenance] = keepersOf(refloat);
    await silences.add(ana, { findingId: (await refloat.list())[0].finding.id, reason: "Known", expiresAt: until });
    await refloat.see(cluster("shop"));
    vi.setSystemTime(NOW + hours(3));
    await refloat.see(cluster("shop", (draft) => blockDrain(draft, draft.worker(), -hours(1))));
    const window = await maintenance.add(ana, {
      labelSelector: "",
      reason: "Rack",
      endsAt: until,
      severity: "warning",
      public: true,
    });
    await aMoment();
    await maintenance.end(ana, { id: window.id, reason: "" });
    const mended = cluster("shop", (draft) => set(draft.deployment, { "spec.replicas": 4, "metadata.generation": 99 }));
    await refloat.see(mended);
    const [{ id }] = await refloat.list({ state: "closed", since: timestamp(NOW + hours(2)) });
    for (const text of await exportsOf(refloat, id)) {
      expect(text).toMatch(
        /Maintenance window by ana until 2026-06-01 15:00:\d\d UTC, which silences findings up to warning/,
      );
      expect(text).toContain("spec.replicas: 2 → 4");
    }
    expect(await refloat.record(id)).toMatchObject({ actions: [{ remedy: "silence", reason: "Known", until }] });
  });

  test("say when Refloat was not watching, in place of that nothing changed", async () => {
    const refloat = await startRefloat();
    await refloat.see(draining("shop"));
    const [{ id }] = await refloat.list();
    const text = await refloat.incidents.postMortem(ana, id);
    expect(text).toContain("Refloat was not watching in the hour before it");
    expect(text).toContain("11:00:00 UTC: Refloat was not watching until 2026-06-01 12:00:01 UTC");
    expect(text).not.toContain("No change is on record");
    await store.table(WatchSpans).save({ id: "a", managementCluster: "mgmt", from: NOW - hours(3), to: NOW });
    expect(await refloat.incidents.postMortem(ana, id)).toContain("No change is on record");
    expect((await refloat.record(id)).notObserved).toEqual([]);
  });

  test("the handover follows the list's filters", async () => {
    const refloat = await startRefloat();
    await refloat.see(draining("shop"), draining("other"));
    const handover = (filter) => refloat.incidents.handover(ana, handoverQuery.parse(filter));
    expect(await handover({ cluster: "shop/shop-1", state: "open" })).toContain("1 incident,");
    for (const filter of [{ state: "closed" }, { rule: "paused" }])
      expect(await handover(filter)).toContain("0 incidents");
  });
});

test("a shared cause is one incident, of which a tenant sees only their own part", async () => {
  const refloat = await startRefloat();
  const clusters = () => [cluster("shop"), cluster("other")];
  await refloat.see(...clusters(), provider(false));
  const edited = clusters();
  set(edited[0].controlPlane, { "spec.rolloutAfter": timestamp(NOW + days(9)) });
  await refloat.see(...edited, provider(false));
  const down = provider(false);
  down.scaleToZero(-seconds(5));
  await refloat.see(...edited, down);
  vi.setSystemTime(NOW + hours(1));
  await refloat.see(...edited, down);
  const [whole] = await refloat.list();
  expect(whole.changes.map(({ object }) => object)).toEqual([whole.finding.object]);
  expect(whole).toMatchObject({ clusterCount: 2, finding: { object: expect.stringContaining("capo-system") } });
  await refloat.incidents.update(ana, { ids: [whole.id], type: "take" });
  await refloat.incidents.update(ana, { ids: [whole.id], type: "note", text: "other-1 is the urgent one" });

  const ben = tenant("operator", "shop");
  const { incidents } = refloat;
  const record = await refloat.record(whole.id, ben);
  expect(record).toMatchObject({ clusterCount: 1, assignee: "an operator", mayUpdate: false });
  const seen = [
    record,
    await incidents.list(ben, {}),
    await incidents.postMortem(ben, whole.id),
    await incidents.handover(ben, { hours: 12 }),
    await incidents.report(ben, { period: "week", groupBy: "team" }),
    await refloat.incidents.changes(ben, { cluster: "shop/shop-1" }),
    new FleetReader(refloat.fleet, ben.scope).get("findings", {}),
  ];
  expect(JSON.stringify(seen)).not.toMatch(/other-1|"other"|capo|\bana\b/);
  expect(await refloat.list({ labelSelector: "team=other" }, ben)).toEqual([]);
  expect(await refloat.list({}, tenant("operator", "third"))).toEqual([]);
});

/** The first word of each entry about a finding on the timeline of this namespace's cluster. */
async function findingEntries({ fleet }, namespace) {
  const query = { managementCluster: "mgmt", namespace, name: `${namespace}-1`, type: "finding", limit: 10 };
  const { entries } = await readTimeline({ fleet, store }, ana.scope, query);
  return entries.map(({ summary }) => summary.split(":")[0]);
}

test("an outage of the management cluster is stored once, and told for each cluster that it had then", async () => {
  const refloat = await startRefloat();
  const drafts = Array.from({ length: FEWEST_ON_ROSTER }, (_, index) => cluster(`team${index}`));
  await refloat.see(...drafts, provider(false));
  for (const cause of ["unreachable", "tls"]) {
    const problem = { cause, message: cause, since: NOW - minutes(10) };
    refloat.sink.report({ ...syncStatusOfDump(objectsOf(...drafts, provider(false))), state: "lost", problem });
    await aMoment();
  }
  const [{ id, ...lost }] = await refloat.list({ state: "open" });
  expect(lost).toMatchObject({ clusterCount: FEWEST_ON_ROSTER, summary: expect.stringContaining("certificate") });
  await refloat.see(...drafts, cluster("later"), provider(false));

  const episodes = await store.table(Episodes).ofIncidents([id]);
  expect(new Set(episodes.map((it) => rowIdOf(it.id))).size).toBe(1);
  const told = (namespace) => findingEntries(refloat, namespace);
  expect([await told("team3"), await told("later")]).toEqual([["Closed", "Reworded", "Opened"], []]);
  expect(await refloat.record(id, tenant("viewer", "team3"))).toMatchObject({
    ending: "cleared",
    clusters: [{ name: "team3-1", labels: { team: "team3" }, stateAfter: "healthy" }],
  });
  expect(await refloat.list({}, tenant("viewer", "later"))).toEqual([]);
  const report = await refloat.incidents.report(ana, { period: "week", groupBy: "team" });
  expect([report.incidents, report.stuckSeconds, report.groups.length]).toEqual([1, 0, FEWEST_ON_ROSTER]);
});

test("a cluster that leaves a shared row is not told how the finding changed without it", async () => {
  const refloat = await startRefloat();
  const drafts = Array.from({ length: FEWEST_ON_ROSTER }, (_, index) => cluster(`team${index}`));
  await refloat.see(...drafts, draining("shop"));
  const { diagnosis } = refloat.fleet;
  const [finding] = diagnosis.findings();
  const shared = { ...finding, id: "shared", clusters: drafts.map((_, index) => `team${index}/team${index}-1`) };
  const findings = vi.spyOn(diagnosis, "findings").mockReturnValue([shared]);
  await aMoment();
  findings.mockReturnValue([{ ...shared, clusters: shared.clusters.slice(1), summary: "It fails in another way" }]);
  await aMoment();
  expect([await findingEntries(refloat, "team0"), await findingEntries(refloat, "team1")]).toEqual([
    ["Closed", "Opened"],
    ["Reworded", "Opened"],
  ]);
});

test("the report counts the time in which Refloat was down as not observed", async () => {
  const first = await startRefloat();
  await first.see(draining("shop"));
  await first.stop();
  vi.setSystemTime(NOW + hours(2));
  const second = await startRefloat();
  await second.see(draining("shop"));
  const { days, incidents } = await second.incidents.report(ana, { period: "week" });
  expect(incidents).toBe(1);
  expect(days.at(-1).stuckSeconds).toBeLessThan(10);
  expect(days.at(-1).notObservedSeconds).toBeGreaterThan(14 * 3600 - 10);
  expect(await second.incidents.handover(ana, { hours: 1 })).toContain("`mgmt` for 59 min");
});

test("a warning that comes true counts as stuck from then on, and is listed in its latest words", async () => {
  const refloat = await startRefloat();
  await refloat.see(cluster("shop", (draft) => expireCertificates(draft, seconds(10))));
  for (let moment = 0; moment < 10; moment++) await aMoment();
  const { stuckSeconds } = await refloat.incidents.report(ana, { period: "week" });
  expect(Math.abs(stuckSeconds - 11)).toBeLessThan(2);
  expect(await refloat.list()).toMatchObject([
    { summary: expect.stringContaining("have expired"), finding: { summary: expect.stringContaining("expire on") } },
  ]);
});

test("an incident without clusters has no labels, as its finding has none", async () => {
  const refloat = await startRefloat();
  await refloat.see(provider(true));
  expect(await refloat.list({ labelSelector: "env!=dev" })).toMatchObject([{ clusterCount: 0 }]);
  expect(await refloat.list({ labelSelector: "env=dev" })).toEqual([]);
});

test("whoever operates a shared cause can take its incident, without learning whose clusters it holds up", async () => {
  const refloat = await startRefloat();
  const finding = { id: "f", rule: "topology-blocked", severity: "warning", summary: "Broken", since: timestamp(NOW) };
  const cause = {
    ...finding,
    managementCluster: "mgmt",
    object: "ClusterClass/classes/web",
    evidence: [],
    advice: "Mend it",
  };
  const place = {
    managementCluster: "mgmt",
    namespace: "shop",
    name: "shop-1",
    labels: { team: "shop" },
  };
  const opening = {
    episode: { ...place, finding: cause, openedAt: NOW },
    incident: openingOf(cause, [], NOW),
    lateSince: NOW,
  };
  const [{ incidentId }] = await store.table(Episodes).open([opening], new Set());
  const owner = tenant("operator", "classes");
  expect(await refloat.incidents.update(owner, { ids: [incidentId], type: "take" })).toEqual({ updated: 1 });
  const seen = [await refloat.record(incidentId, owner), await refloat.list({}, owner)];
  expect([seen[1].length, JSON.stringify(seen).includes("shop")]).toEqual([1, false]);
  expect(await refloat.list({ cluster: "shop/shop-1" }, owner)).toEqual([]);
});

test("retention removes a closed incident with its notes, and keeps an open one", async () => {
  const first = await startRefloat();
  await first.see(draining("shop"), draining("other"));
  await first.see(cluster("shop"), draining("other"));
  const [open, closed] = await first.list();
  await first.incidents.update(ana, { ids: [open.id, closed.id], type: "note", text: "Seen" });
  await first.stop();

  vi.setSystemTime(NOW + days(3));
  await startRefloat(days(2));
  await aMoment();
  expect([...(await store.table(IncidentTable).byIds([open.id, closed.id])).keys()]).toEqual([open.id]);
  expect([
    (await store.table(IncidentUpdates).of([open.id])).get(open.id),
    (await store.table(IncidentUpdates).of([closed.id])).get(closed.id),
  ]).toMatchObject([[{}], []]);
  expect(await store.table(WatchSpans).within({ from: 0, to: Date.now() })).toEqual([]);
});

test("a brief recovery ends no incident, and one that opens again soon keeps its owner", async () => {
  const refloat = await startRefloat(days(90), { resolveAfter: minutes(5) });
  const stale = () => cluster("shop", (draft) => failInfrastructure(draft));
  await refloat.see(stale());
  const [{ id }] = await refloat.list();
  await refloat.incidents.update(ana, { ids: [id], type: "take" });
  await refloat.see(cluster("shop"));
  await refloat.see(stale());
  expect(await refloat.list()).toMatchObject([{ id, closedAt: undefined }]);

  await refloat.see(cluster("shop"));
  await vi.advanceTimersByTimeAsync(minutes(5));
  await aMoment();
  await refloat.see(stale());
  const [again, first] = await refloat.list();
  expect([first.id, first.ending, again.assignee]).toEqual([id, "cleared", "ana"]);
  expect(again.id).not.toBe(id);
});

test("each tenant reads its own clusters' words in a finding that several share", async () => {
  const refloat = await startRefloat();
  const failing = (namespace, how, ago) =>
    cluster(namespace, (draft) => {
      const message = `Get "https://cloud.example/${namespace}": dial tcp 192.0.2.7:443: ${how}`;
      reportError(draft, draft.infrastructure, "NetworkReady=False/LookupFailed", message, ago);
    });
  await refloat.see(failing("bank", "connection refused", hours(2)), failing("shop", "i/o timeout", hours(1)));
  const { findings } = fleetReaders(refloat.fleet)(tenant("viewer", "shop").scope).get("findings", {});
  expect(refloat.fleet.diagnosis.findings()).toMatchObject([{ clusters: ["bank/bank-1", "shop/shop-1"] }]);
  expect(findings).toMatchObject([
    { clusters: ["shop/shop-1"], summary: "The provider cannot reach its cloud: dial tcp 192.0.2.7:443: i/o timeout" },
  ]);
  expect(JSON.stringify([findings, await refloat.list({}, tenant("viewer", "shop"))])).not.toMatch(/bank|refused/);
});
