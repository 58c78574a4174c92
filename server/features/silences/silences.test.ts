import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { silencesResult } from "@/lib/api/silences";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseServer } from "@/lib/demo/incidents/failures";
import { reportError } from "@/lib/demo/incidents/provisioning";
import { days, hours, seconds, timestamp } from "@/lib/kube/time";
import { markSilenced } from "@/lib/silences/silences";
import { diagnose, objectsOf } from "@/lib/testing/diagnose";
import { FleetReader } from "@/server/api/fleet-reader";
import { AuditLog } from "@/server/audit/audit-log";
import { callerOf, operatorOfEverything } from "@/server/auth/caller";
import { Scope } from "@/server/auth/scope/scope";
import { readTimeline } from "@/server/features/history/read-timeline";
import { Fleet } from "@/server/fleet/fleet";
import { createDemoSources } from "@/server/sources/demo-source";
import { MemorySource } from "@/server/sources/memory-source";
import { openStore, type Store } from "@/server/store/store";
import { newSilence } from "./requests";
import { SilenceKeeper } from "./silences";
import { SilenceTable } from "./tables";

const ANA = operatorOfEverything("ana");

let store: Store;
beforeEach(async () => {
  vi.useFakeTimers({ now: NOW });
  store = await openStore();
});
afterEach(() => void vi.useRealTimers());

const aMoment = () => vi.advanceTimersByTimeAsync(seconds(2));
const audited = async () =>
  (await store.table(AuditLog).list({})).actions.map(({ remedy, actor, reason }) => `${remedy} by ${actor}: ${reason}`);

async function startRefloat(mode = "live") {
  const draft = buildCluster({ workers: 3 });
  loseServer(draft, draft.worker(), hours(2));
  const fleet = new Fleet([new MemorySource({ name: "mgmt", mode, objects: objectsOf(draft) })]);
  const silences = new SilenceKeeper({ fleet, store: store.of(fleet.sources), log: pino({ level: "silent" }) });
  await silences.start();
  fleet.start();
  onTestFinished(() => silences.stop().then(() => fleet.stop()));
  await aMoment();
  const finding = () => new FleetReader(fleet).get("findings", {}).findings[0];
  const request = { findingId: finding().id, reason: "Vendor ticket 42", expiresAt: timestamp(NOW + hours(1)) };
  return { fleet, silences, finding, silence: (change = {}) => silences.add(ANA, { ...request, ...change }) };
}

test("a silenced finding leaves the counts, and its cluster stays stuck", async () => {
  const { fleet, silences, finding, silence } = await startRefloat();
  const made = await silence();
  expect(finding().silence).toMatchObject({ actor: "ana", reason: "Vendor ticket 42" });
  expect(new FleetReader(fleet).view({ view: "fleet" })).toMatchObject({ findings: 0, silenced: 1 });
  expect(new FleetReader(fleet).view({ view: "triage", limit: 9 })).toMatchObject({
    findings: [],
    silencedCount: 1,
    states: { stuck: 1 },
  });
  expect(silencesResult.parse(silences.list(ANA, { namespace: "retail" })).silences).toEqual([made]);
});

test("the marked findings are the same array until they or their silences change", async () => {
  const { fleet, silences, silence } = await startRefloat();
  const { id } = await silence();
  const marked = () => markSilenced(fleet.diagnosis.findings(), fleet.records.silenceOfFinding);
  const before = marked();
  fleet.records.set({ silences: structuredClone(fleet.records.silences) });
  expect(marked()).toBe(before);

  await silences.lift(ANA, { id, reason: "" });
  expect([before[0].silence.id, marked()[0].silence]).toEqual([id, undefined]);
});

const tenantOf = (namespace, role = "viewer") =>
  callerOf({ name: "tia", groups: [] }, [
    { role, users: ["tia"], groups: [], managementClusters: ["*"], namespaces: [namespace] },
  ]);

test("it stays listed after its finding has closed, for those who see its object, and can be lifted", async () => {
  const { fleet, silences, silence } = await startRefloat();
  const { id } = await silence();
  const listed = ({ scope }, request = { view: "triage", limit: 9 }) =>
    new FleetReader(fleet, scope).view(request).silencesWithoutFinding;
  expect(listed(ANA)).toEqual([]);

  vi.spyOn(fleet.diagnosis, "findings").mockReturnValue([]);
  expect(listed(ANA)).toMatchObject([{ id, reason: "Vendor ticket 42", mayLift: true }]);
  expect(
    listed(ANA, { view: "cluster", managementCluster: "mgmt", namespace: "retail", name: "edge-1" }),
  ).toMatchObject([{ id }]);
  expect(listed(tenantOf("retail"))).toMatchObject([{ id, mayLift: false }]);
  expect(listed(tenantOf("billing", "operator"))).toEqual([]);
  await silences.lift(ANA, { id, reason: "" });
  expect(listed(ANA)).toEqual([]);
});

test.each([
  ["webhook-down", ["us-east games/ember", "us-east games/meadow", "us-east games/quarry"]],
  ["move-interrupted", ["eu-north logistics/edge-7", "us-east logistics/edge-7"]],
])("the silence of %s is on the timeline of each cluster that it holds up, and of no other", async (rule, heldUp) => {
  const fleet = new Fleet(createDemoSources());
  const silences = new SilenceKeeper({ fleet, store, log: pino({ level: "silent" }) });
  fleet.start();
  onTestFinished(() => fleet.stop());
  await aMoment();
  const findingId = fleet.diagnosis.findings().find((finding) => finding.rule === rule).id;
  const { id } = await silences.add(ANA, { findingId, reason: "Known", expiresAt: timestamp(NOW + hours(1)) });
  await silences.lift(ANA, { id, reason: "" });

  const told = {};
  for (const { managementCluster, namespace, name } of fleet.diagnosis.clusters()) {
    const query = { managementCluster, namespace, name, type: "action", limit: 9 };
    const { entries } = await readTimeline({ fleet, store }, ANA.scope, query);
    if (entries.length > 0)
      told[`${managementCluster} ${namespace}/${name}`] = entries.map(({ summary }) => summary).sort();
  }
  expect(told).toEqual(Object.fromEntries(heldUp.map((name) => [name, ["End silence, by ana", "Silence, by ana"]])));
});

test("replicas share it, either can lift it, and a dump of the same name knows nothing of it", async () => {
  const [one, other, dump] = [await startRefloat(), await startRefloat(), await startRefloat("dump")];
  const { id } = await one.silence();
  await expect(other.silence()).rejects.toThrow("silenced already");
  await aMoment();
  expect([other.finding().silence?.id, dump.finding().silence]).toEqual([id, undefined]);

  await other.silences.lift(operatorOfEverything("bo"), { id, reason: "Fixed soon" });
  await expect(one.silences.lift(ANA, { id, reason: "" })).rejects.toThrow("may have ended");
  await aMoment();
  expect(one.finding().silence).toBeUndefined();
  expect(await audited()).toEqual(["end-silence by bo: Fixed soon", "silence by ana: Vendor ticket 42"]);
});

test("it expires, which two replicas record once", async () => {
  const [one] = [await startRefloat(), await startRefloat()];
  await one.silence();
  vi.setSystemTime(NOW + hours(1));
  await aMoment();
  expect(one.finding().silence).toBeUndefined();
  expect(await audited()).toEqual([
    "end-silence by Refloat: It expired at 2026-06-01T13:00:00Z",
    "silence by ana: Vendor ticket 42",
  ]);
});

test("it expires while the database is down, and no new one can be made", async () => {
  const { finding, silence } = await startRefloat();
  await silence();
  await store.close();
  vi.setSystemTime(NOW + hours(1));
  await aMoment();
  await expect(silence({ expiresAt: timestamp(NOW + hours(2)) })).rejects.toThrow();
  expect(finding().silence).toBeUndefined();
});

test("it ends for good once the finding gets more severe", async () => {
  const { fleet, finding, silence } = await startRefloat();
  await silence();
  const worse = vi
    .spyOn(fleet.diagnosis, "findings")
    .mockReturnValue([{ ...fleet.diagnosis.findings()[0], severity: "critical" }]);
  expect(finding().silence).toBeUndefined();
  await aMoment();
  worse.mockRestore();
  expect(finding().silence).toBeUndefined();
  expect((await audited())[0]).toBe("end-silence by Refloat: The finding became critical");
});

test.each([
  [{ expiresAt: timestamp(NOW) }, "within the next 30 days"],
  [{ expiresAt: timestamp(NOW + days(31)) }, "within the next 30 days"],
  [{ findingId: "0123" }, "No open finding"],
  [{ severity: "info" }, "is warning by now"],
])("%j is refused", async (change, words) => {
  const { silence } = await startRefloat();
  await expect(silence(change)).rejects.toThrow(words);
  expect(await audited()).toEqual([]);
});

test("one tenant cannot silence an outage that holds up another's cluster too", () => {
  const [a, b] = ["a", "b"].map((namespace, index) => {
    const draft = buildCluster({ namespace });
    const message = "dial tcp 192.0.2.7:443: i/o timeout";
    reportError(draft, draft.infrastructure, "NetworkReady=False/Failed", message, hours(2 - index));
    return draft;
  });
  const scope = new Scope([{ role: "operator", managementClusters: ["*"], namespaces: ["a"] }]);
  const silenceIn = (diagnosis) => {
    const [finding] = diagnosis.findings();
    const request = { findingId: finding.id, reason: "Known", expiresAt: timestamp(NOW + hours(1)) };
    return newSilence({ name: "ana", scope }, request, finding, diagnosis, NOW);
  };
  expect(() => silenceIn(diagnose(a, b))).toThrow("an operator of them all");
  const alone = silenceIn(diagnose(a));
  const marked = (diagnosis) => markSilenced(diagnosis.findings(), new Map([[alone.findingId, alone]]));
  expect([marked(diagnose(a))[0].silence?.actor, marked(diagnose(a, b))[0].silence]).toEqual(["ana", undefined]);
});

describe("a silence that was stored under another id", () => {
  async function restartWith(change) {
    const first = await startRefloat();
    const made = await first.silence();
    await first.silences.lift(ANA, { id: made.id, reason: "" });
    await store.table(SilenceTable).add({ ...made, findingId: "built-otherwise", ...change }, []);
    return { made, ...(await startRefloat()) };
  }

  test("covers the finding of its rule and object, and can be lifted", async () => {
    const { made, silences, finding, silence } = await restartWith({});
    expect(finding().silence).toMatchObject({ id: made.id });
    expect(silences.list(ANA, {}).silences).toMatchObject([{ findingId: finding().id }]);
    await expect(silence()).rejects.toThrow("silenced already");
    await silences.lift(ANA, { id: made.id, reason: "" });
    expect(finding().silence).toBeUndefined();
  });

  test.each([
    { rule: "drain-blocked" },
    { object: "Machine/retail/another" },
    { severity: "info" },
    { clusterIds: [{ managementCluster: "mgmt", namespace: "media", name: "edge-1" }] },
  ])("does not cover it if it names %j", async (change) => {
    expect((await restartWith(change)).finding().silence).toBeUndefined();
  });
});
