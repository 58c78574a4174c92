import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { AuditLog } from "@/server/audit/audit-log";
import { SessionTable, SignIns } from "@/server/auth/oidc/tables";
import { TokenTable } from "@/server/auth/token-table";
import { AlertTable } from "@/server/features/alerts/notification-log";
import { EpisodeSearch } from "@/server/features/history/tables/episode-search";
import { Episodes } from "@/server/features/history/tables/episodes";
import { IncidentTable, IncidentUpdates } from "@/server/features/history/tables/incidents";
import { MOST_PER_OBJECT, Observations } from "@/server/features/history/tables/observations";
import { Retention } from "@/server/features/history/tables/retention";
import { FollowUps, Plans } from "@/server/features/remedies/tables";
import { MaintenanceTable, SilenceTable } from "@/server/features/silences/tables";
import { StatusSpans } from "@/server/features/status/status-keeper";
import { instant } from "@/server/store/schema";
import { openStore } from "@/server/store/store";
import { inBatches } from "@/server/store/table";
import { startPostgres } from "../harness/postgres";

let postgres;
beforeAll(async () => {
  if (inject("database") === "PostgreSQL") postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

const record = (id, fields = {}) => ({
  ...{ id, at: instant(1000), actor: "ana", reason: "", remedy: "pause", managementCluster: "west" },
  ...{ object: "Cluster/retail/edge-1", inMemory: false, guards: [], acknowledged: [], steps: [] },
  ...{ result: "written", detail: "Done", ...fields },
});

const EDGE = { managementCluster: "west", namespace: "retail", name: "edge-1" };
const finding = { id: "f", rule: "paused", severity: "warning", managementCluster: "west", object: "Cluster/a/b" };
const incident = { finding: { ...finding, since: instant(0) }, severity: "warning", changes: [], stuckAt: 1000 };
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));

describe(`on ${inject("database")}`, () => {
  async function open() {
    const store = await openStore({ databaseUrl: await postgres?.createDatabase() });
    onTestFinished(store.close);
    return store;
  }

  test("a maintenance window ends once, together with its record", async () => {
    const store = await open();
    const [maintenance, audit] = [store.table(MaintenanceTable), store.table(AuditLog)];
    const stored = { window: { id: "night", reason: "Störung" }, inMemory: [] };
    await maintenance.add(stored, [record("planned")]);
    expect(await maintenance.all()).toEqual([stored]);
    const ended = await times(4, (index) => maintenance.end("night", [record(`ended-${index}`)]));
    expect([ended.filter(Boolean).length, (await audit.list({})).total, await maintenance.all()]).toEqual([1, 2, []]);
  });

  test("the audit log selects by any number of clusters, or by all others", async () => {
    const audit = (await open()).table(AuditLog);
    await audit.add(record("edge", { cluster: "retail/edge-1" }));
    await audit.add(record("none"));
    const many = [EDGE, ...Array.from({ length: 10_000 }, (_, index) => ({ ...EDGE, name: `other-${index}` }))];
    const ids = async (clusters, isInverted) =>
      (await audit.list({ selection: { clusters, isInverted } })).actions.map(({ id }) => id);
    expect([await ids(many, false), await ids(many, true), await ids([], false)]).toEqual([["edge"], ["none"], []]);
  });

  test("a lock has one holder until it is released or expires", async () => {
    const { locks } = await open();
    const ana = { name: "retail/edge-1", holder: "first", actor: "ana" };
    const ben = { name: "retail/edge-1", holder: "second", actor: "ben" };
    expect([await locks.take(ana, 0, 100), await locks.take(ben, 0, 100)]).toEqual([true, false]);
    await locks.release(ben);
    expect(await locks.extend(ana, 200)).toBe(true);
    expect(await locks.take(ben, 150, 300)).toBe(false);
    expect(await locks.take(ben, 200, 300)).toBe(true);
    expect(await locks.extend(ana, 400)).toBe(false);
    expect(await locks.find(ana.name)).toEqual({ actor: "ben", expiresAt: 300 });
  });

  test("replicas make one incident of a finding, and one of them acknowledges it", async () => {
    const store = await open();
    const opening = (name) => ({ episode: { ...EDGE, name, finding, openedAt: 1000 }, incident, lateSince: 0 });
    const opened = (
      await times(4, (index) => store.table(Episodes).open([opening(`edge-${index % 2}`)], new Set()))
    ).flat();
    const [{ incidentId }] = opened;
    expect(await store.table(IncidentTable).stillOpen()).toMatchObject([{ id: incidentId }]);
    expect(await store.table(EpisodeSearch).find({ cluster: "retail/edge-0", since: instant(0) })).toHaveLength(2);

    const update = (type, actor) =>
      store.table(IncidentUpdates).add([{ incidentId, update: { id: type + actor, at: instant(2000), actor, type } }]);
    expect((await times(3, (index) => update("acknowledge", `actor-${index}`))).flat()).toHaveLength(1);
    await update("take", "ben");
    await store.table(IncidentTable).raiseSeverity(incidentId, "critical");
    await store.table(IncidentTable).raiseSeverity(incidentId, "warning");
    expect((await store.table(IncidentTable).byIds([incidentId])).get(incidentId)).toMatchObject({
      acknowledgedBy: expect.stringMatching(/^actor-/),
      assignee: "ben",
      severity: "critical",
    });
    await store.table(AuditLog).add(record("during", { cluster: "retail/edge-0" }));
    expect(await store.table(AuditLog).during(finding, ["retail/edge-0"], { from: 0, to: 2000 })).toHaveLength(1);

    await store.table(Episodes).close(opened.map((episode) => ({ episode, at: 3000, ending: "cleared" })));
    await store.table(Retention).prune(4000);
    expect([
      (await store.table(IncidentTable).byIds([incidentId])).size,
      await store.table(IncidentUpdates).of(incidentId),
    ]).toEqual([0, []]);
  });

  test("a token's name is taken once, it follows its owner, and it goes with its audit record", async () => {
    const store = await open();
    const [tokens, audit] = [store.table(TokenTable), store.table(AuditLog)];
    const token = { id: "1", name: "ci", owner: "ana", right: {}, createdAt: 0, expiresAt: 5000, ownerGroups: [] };
    expect(await tokens.add(token, "hash", record("made"))).toBe(true);
    expect(await tokens.add({ ...token, id: "2" }, "other", record("again"))).toBe(false);
    await tokens.confirmOwner("ana", ["platform"], 2000);
    await tokens.markUsed("1", 3000);
    expect(await tokens.find("hash")).toEqual({
      ...token,
      ownerGroups: ["platform"],
      ownerSeenAt: 2000,
      lastUsedAt: 3000,
    });
    await tokens.suspendOwner("ana");
    expect(await tokens.list("ana")).toMatchObject([{ ownerSeenAt: undefined }]);
    expect(await times(2, (index) => tokens.remove("1", record(`revoked-${index}`)))).toContain(false);
    expect([await tokens.find("hash"), (await audit.list({})).total]).toEqual([undefined, 2]);
  });

  test("only a running action that has gone silent becomes unknown", async () => {
    const audit = (await open()).table(AuditLog);
    for (const id of ["alive", "dead"]) await audit.add(record(id, { result: "running" }), 100);
    await audit.keepAlive("alive", 300);
    expect(await audit.giveUpOnSilent(200, "Lost")).toEqual([record("dead", { result: "unknown", detail: "Lost" })]);
    expect((await audit.list({ result: "running" })).actions).toMatchObject([{ id: "alive" }]);
  });

  test("pages do not repeat or skip records of one instant, and a search is literal", async () => {
    const audit = (await open()).table(AuditLog);
    await audit.add(record("a", { at: instant(2000), reason: "100% ÄRGER" }));
    for (const id of ["b", "c"]) await audit.add(record(id, { reason: "100 times" }));
    const first = await audit.list({ limit: 2 });
    expect(first).toMatchObject({ total: 3, actions: [{ id: "a" }, { id: "c" }] });
    expect(await audit.list({ limit: 2, cursor: first.nextCursor })).toMatchObject({
      actions: [{ id: "b" }],
      nextCursor: undefined,
    });
    for (const search of ["0%", "ärger"]) expect((await audit.list({ search })).actions).toMatchObject([{ id: "a" }]);
    await expect(audit.list({ cursor: "nonsense" })).rejects.toThrow("cursor: expected");
  });

  test("of many who claim a lock, a plan, a sign-in or a refresh at once, one succeeds", async () => {
    const store = await open();
    const [locks, plans, signIns, sessions] = [
      store.locks,
      store.table(Plans),
      store.table(SignIns),
      store.table(SessionTable),
    ];
    const session = { id: "s", person: { name: "ana" }, expiresAt: 900, refreshAt: 100 };
    await plans.add({ id: "p", actor: "ana", expiresAt: 900 }, 0);
    await signIns.add("i", { returnTo: "/" }, 0, 900);
    await sessions.add(session, 0);
    for (const claim of [
      (index) => locks.take({ name: "retail/edge-1", holder: `holder-${index}`, actor: "ana" }, 0, 100),
      () => plans.useUp("p", 10),
      () => signIns.take("i", 10),
      () => sessions.claimRefresh(session, 200),
    ])
      expect((await times(8, claim)).filter(Boolean)).toHaveLength(1);
  });

  test("a session is found until it expires, and an update does not bring back one that has ended", async () => {
    const sessions = (await open()).table(SessionTable);
    const session = { id: "s", person: { name: "Åsa" }, expiresAt: 900, refreshAt: 100 };
    await sessions.add(session, 0);
    expect([await sessions.find("s", 899), await sessions.find("s", 900)]).toEqual([session, undefined]);
    await sessions.remove("s");
    await sessions.update(session);
    expect(await sessions.find("s", 0)).toBeUndefined();
  });

  test("finishing a record adds or replaces it, and one replica concludes its follow-up", async () => {
    const store = await open();
    const [audit, followUps] = [store.table(AuditLog), store.table(FollowUps)];
    const watched = record("a", { outcome: "watching" });
    await audit.add(record("a", { result: "running" }), 100);
    await audit.finish(watched, { findingIds: ["f"], until: 5000 });
    await audit.finish(record("b", { result: "refused" }));
    expect(await audit.giveUpOnSilent(200, "Lost")).toEqual([]);
    expect(await followUps.open()).toEqual([{ action: watched, findingIds: ["f"], until: 5000 }]);
    const concluded = await times(4, () =>
      followUps.update(watched, { outcome: "resolved", outcomeAt: instant(2000) }),
    );
    expect(concluded.filter(Boolean)).toMatchObject([{ outcome: "resolved", outcomeAt: instant(2000) }]);
    await followUps.close(watched);
    expect([await followUps.open(), (await audit.list({})).total]).toEqual([[], 2]);
  });

  test("records are narrowed to the caller's namespaces, and to none for a caller without any", async () => {
    const audit = (await open()).table(AuditLog);
    await audit.add(record("a"));
    await audit.add(record("b", { object: "Cluster/bank/core" }));
    const listFor = async (wanted) => audit.list({ homes: await audit.homes((_, namespace) => namespace === wanted) });
    expect(await listFor("bank")).toMatchObject({ total: 1, actions: [{ id: "b" }] });
    expect(await listFor("other")).toEqual({ total: 0, actions: [] });
  });

  test("a finding has one silence, whose start and end are each audited once", async () => {
    const store = await open();
    const [silences, audit] = [store.table(SilenceTable), store.table(AuditLog)];
    const stored = (id) => ({ id, findingId: "f", managementCluster: "west", namespace: "retail" });
    await times(4, (index) => silences.add(stored(`s${index}`), record(`add-${index}`)));
    const [silence, ...others] = await silences.all();
    await times(4, (index) => silences.end(silence.id, record(`end-${index}`)));
    expect([others, await silences.all(), (await audit.list({})).total]).toEqual([[], [], 2]);
  });

  test("a silence whose audit record cannot be stored is not made", async () => {
    const store = await open();
    const [silences, audit] = [store.table(SilenceTable), store.table(AuditLog)];
    await audit.add(record("taken"));
    const silence = { id: "s", findingId: "f", managementCluster: "west", namespace: "retail" };
    await expect(silences.add(silence, record("taken"))).rejects.toThrow(/unique/i);
    expect(await silences.all()).toEqual([]);
  });

  test("replicas that change an episode at once lose no change", async () => {
    const episodes = (await open()).table(Episodes);
    const opening = { episode: { ...EDGE, finding: { id: "f", summary: "" }, openedAt: 1000 }, incident, lateSince: 0 };
    const [episode] = await episodes.open([opening], new Set());
    await times(3, () => episodes.update(episode, (kept) => ({ ...kept, summary: `${kept.summary}+` })));
    expect(await episodes.stillOpen()).toMatchObject([{ finding: { summary: "+++" } }]);
  });

  test("routine observations are left out by their flag, and not by their text", async () => {
    const observations = (await open()).table(Observations);
    await observations.add([
      { place: EDGE, id: "routine", type: "condition", at: 2000, routine: true },
      { place: EDGE, id: "trouble", type: "condition", at: 1000, detail: '{"routine":true}' },
    ]);
    expect(await observations.newest(EDGE, 9000, 1, undefined, "hide")).toMatchObject([{ id: "trouble" }]);
  });

  test("replicas that see the same history store it once, and old history is pruned", async () => {
    const store = await open();
    const [episodes, observations] = [store.table(Episodes), store.table(Observations)];
    const openAt = (openedAt, ended = []) =>
      episodes.open([{ episode: { ...EDGE, finding: { id: "f" }, openedAt }, incident, lateSince: 0 }], new Set(ended));
    const [episode, ...others] = (await times(3, () => openAt(1000))).flat();
    await times(3, () => episodes.close([{ episode, at: 2000, ending: "cleared" }]));
    const late = await openAt(2500);
    expect([...others, ...late].map(({ id }) => id)).toEqual([episode.id, episode.id, episode.id]);
    await openAt(3000, [episode.id]);
    expect(await episodes.newest(EDGE, 9000, 10)).toMatchObject([
      { openedAt: 3000, closed: undefined },
      { closed: { at: 2000 } },
    ]);
    await store.table(Retention).prune(9000);
    expect(await episodes.newest(EDGE, 9000, 10)).toMatchObject([{ closed: undefined }]);

    const seen = (id, type, at) => ({ place: EDGE, id, type, at });
    await times(3, () =>
      observations.add([seen("e", "event", 1000), seen("c", "condition", 2000), seen("e", "event", 1500)]),
    );
    await observations.add([seen("e", "event", 3000), seen("c", "condition", 4000)]);
    expect(await observations.newest(EDGE, 9000, 10)).toMatchObject([
      { id: "e", at: 3000 },
      { id: "c", at: 2000 },
    ]);
    await store.table(Retention).prune(2500);
    await store
      .of([{ name: "west", mode: "demo" }])
      .table(Retention)
      .forgetInMemory();
    expect(await observations.newest(EDGE, 9000, 10, "event")).toHaveLength(1);
  });

  test("an object that flaps keeps its newest changes, and loses nothing else", async () => {
    const observations = (await open()).table(Observations);
    const seen = (at, fields = {}) => ({
      place: EDGE,
      id: `${at}`,
      type: "condition",
      object: "Machine/retail/a",
      at,
      ...fields,
    });
    const east = { ...EDGE, managementCluster: "east" };
    await observations.add([
      seen(1, { type: "lifecycle" }),
      seen(2, { object: "Machine/retail/b" }),
      seen(3, { place: east }),
      seen(4),
    ]);
    const flaps = Array.from({ length: MOST_PER_OBJECT + 200 }, (_, index) => seen(1000 + index, { routine: true }));
    await inBatches(flaps, (batch) => observations.add(batch));
    const times = async (place) => (await observations.newest(place, 9000, 5000)).map(({ at }) => at).reverse();
    expect(await times(EDGE)).toEqual([1, 2, 4, ...flaps.slice(200).map(({ at }) => at)]);
    expect(await times(east)).toEqual([3]);
  });

  test("a status span grows, and one that is too old goes", async () => {
    const statusSpans = (await open()).table(StatusSpans);
    const span = { component: "Shops", state: "operational", from: 1000 };
    await statusSpans.save([
      { ...span, id: "old", to: 2000 },
      { ...span, id: "new", to: 2000 },
    ]);
    await statusSpans.save([{ ...span, id: "new", to: 5000 }]);
    expect(await statusSpans.keepSince(3000)).toEqual([{ ...span, to: 5000 }]);
  });

  test("each receiver has alerts of its own", async () => {
    const alerts = (await open()).table(AlertTable);
    for (const receiver of ["pager", "chat"]) await alerts.save(receiver, [{ id: "f", severity: "warning" }]);
    await alerts.save("pager", [{ id: "f", severity: "critical" }]);
    await alerts.remove("chat", ["f"]);
    expect([await alerts.firing("pager"), await alerts.firing("chat")]).toEqual([
      [{ id: "f", severity: "critical" }],
      [],
    ]);
  });

  test("a NUL can be stored and asked for anywhere", async () => {
    const store = await open();
    const [audit, plans, sessions, observations] = [
      store.table(AuditLog),
      store.table(Plans),
      store.table(SessionTable),
      store.table(Observations),
    ];
    await audit.add(record("a", { actor: "a\0na", reason: "'; drop table actions; --\0" }));
    expect((await audit.list({ actor: "a\0na", search: "--\0" })).actions).toMatchObject([{ actor: "a\ufffdna" }]);
    expect([await plans.find("\0"), await sessions.find("\0", 0)]).toEqual([undefined, undefined]);
    expect(await observations.newest({ ...EDGE, name: "\0" }, 9000, 10)).toEqual([]);
  });
});
