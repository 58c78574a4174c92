import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { CompiledQuery, sql } from "kysely";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { sameCluster } from "@/lib/api/cluster-id";
import { days, timestamp } from "@/lib/kube/time";
import { AuditLog } from "@/server/audit/audit-log";
import { SessionTable, SignIns } from "@/server/auth/oidc/tables";
import { Scope } from "@/server/auth/scope/scope";
import { TokenTable } from "@/server/auth/token-table";
import { AlertTable } from "@/server/features/alerts/notification-log";
import { IncidentFinder, readIncidents } from "@/server/features/history/find-incidents";
import { readChanges } from "@/server/features/history/read-changes";
import { readTimeline } from "@/server/features/history/read-timeline";
import { storeChanges } from "@/server/features/history/recorders/change-recorder";
import { ActionSearch } from "@/server/features/history/tables/action-search";
import { ChangeSearch } from "@/server/features/history/tables/change-search";
import { FEWEST_ON_ROSTER } from "@/server/features/history/tables/episode-rows";
import { Episodes } from "@/server/features/history/tables/episodes";
import { IncidentIndex } from "@/server/features/history/tables/incident-index";
import { IncidentTable, IncidentUpdates } from "@/server/features/history/tables/incidents";
import { MOST_PER_OBJECT, Observations } from "@/server/features/history/tables/observations";
import { Retention } from "@/server/features/history/tables/retention";
import { listActions } from "@/server/features/remedies/operations";
import { FollowUps, Plans } from "@/server/features/remedies/tables";
import { MaintenanceTable, SilenceTable } from "@/server/features/silences/tables";
import { StatusSpans } from "@/server/features/status/status-keeper";
import { instant } from "@/server/store/schema";
import { openStore } from "@/server/store/store";
import { inBatches, Table } from "@/server/store/table";
import { agedCluster, AgedDatabase, agedFleet } from "../harness/aged-database";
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

const scopeOf = (managementClusters, namespaces) => new Scope([{ role: "viewer", managementClusters, namespaces }]);
const EVERYTHING = scopeOf(["*"], ["*"]);
const SOURCES = ["west", "east"].map((name) => ({ name, mode: "live" }));

function contextOf(store, clusters = []) {
  const diagnosis = { cluster: () => undefined, reader: () => undefined, clusters: () => clusters };
  return { store: store.of(SOURCES), fleet: { sources: SOURCES, diagnosis } };
}

async function reported(context, scope, period, filter = {}) {
  const incidents = [];
  for await (const slice of (await IncidentFinder.for(context, scope)).during(period, filter)) incidents.push(...slice);
  return incidents;
}

class Direct extends Table {
  run = (statement) => statement.execute(this.db);

  /** The plan of each statement that the work runs on the store that it is given. */
  async plansOf(work) {
    const [built, executed] = [new Map(), []];
    const recording = this.db.withPlugin({
      transformQuery: ({ node, queryId }) => (built.set(queryId, node), node),
      async transformResult({ result, queryId }) {
        executed.push(this.compile(built.get(queryId), queryId));
        return result;
      },
      compile: (node, queryId) => this.db.getExecutor().compileQuery(node, queryId),
    });
    await work({ table: (Kind) => new Kind(recording, this.keys) });
    const plans = [];
    for (const { sql: text, parameters } of executed) {
      const explained = CompiledQuery.raw(`explain ${postgres ? "" : "query plan"} ${text}`, [...parameters]);
      plans.push(...(await this.db.executeQuery(explained)).rows.map((row) => row.detail ?? row["QUERY PLAN"]));
    }
    return plans.join("\n");
  }
}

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
    expect(await readIncidents(contextOf(store), EVERYTHING, { cluster: "retail/edge-0" })).toMatchObject({
      incidents: [{ id: incidentId, clusterCount: 2 }],
    });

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
    const subject = { finding, episodes: [{ ...EDGE, name: "edge-0" }], period: { from: 0, to: 2000 } };
    expect(await store.table(ActionSearch).during([subject])).toMatchObject([[{ id: "during" }]]);

    await store.table(Episodes).close(opened.map((episode) => ({ episode, at: 3000, ending: "cleared" })));
    await store.table(Retention).prune(4000);
    expect([
      (await store.table(IncidentTable).byIds([incidentId])).size,
      (await store.table(IncidentUpdates).of([incidentId])).get(incidentId),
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

  test("an autoscaler's changes push out only their like", async () => {
    const context = contextOf(await open());
    const change = (at, field) => ({
      ...{ id: `${at}`, at: timestamp(at * 1000), managementCluster: "west", object: "MachineDeployment/retail/a" },
      ...{ cluster: "retail/edge-1", operation: "update", fields: [{ field }] },
    });
    const scalings = Array.from({ length: MOST_PER_OBJECT + 20 }, (_, index) => change(10 + index, "spec.replicas"));
    await storeChanges(context, [change(1, "spec.template.spec.version"), ...scalings]);
    const { changes } = await readChanges(context, EVERYTHING, { since: timestamp(0) });
    expect(changes.map(({ id }) => id).reverse()).toEqual(["1", ...scalings.slice(20).map(({ id }) => id)]);
  });

  test("changes are scoped, filtered, counted and paged, and a provider's belong to no tenant", async () => {
    const clusters = [{ ...EDGE, labels: { env: "prod" } }];
    const context = contextOf(await open(), clusters);
    const changes = [
      ["own", "west", "Cluster/retail/edge-1", "retail/edge-1"],
      ["deleted", "west", "AWSMachineTemplate/retail/old", "retail/edge-1", "delete"],
      ["class", "west", "ClusterClass/retail/web"],
      ["provider", "west", "Deployment/retail/manager"],
      ["foreign", "west", "Cluster/bank/core", "bank/core"],
      ["twin", "east", "Cluster/retail/edge-1", "retail/edge-1"],
      ["removed", "north", "Cluster/retail/edge-1", "retail/edge-1"],
    ].map(([id, managementCluster, object, cluster, operation = "update"], index) => ({
      ...{ id, at: timestamp(Date.now() - 1000 * index), managementCluster, object, cluster, operation, fields: [] },
    }));
    await storeChanges(context, changes);
    const found = async (scope, query = {}) => {
      const { total, changes, nextCursor = "" } = await readChanges(context, scope, query);
      return `${total}: ${changes.map(({ id }) => id).join(" ")} ${nextCursor}`.trim();
    };
    const tenant = scopeOf(["west"], ["ret*"]);
    expect(await found(EVERYTHING)).toBe("6: own deleted class provider foreign twin");
    expect(await found(EVERYTHING, { limit: 2, cursor: "2" })).toBe("6: class provider 4");
    expect(await found(EVERYTHING, { namespace: "bank" })).toBe("1: foreign");
    expect(await found(EVERYTHING, { cluster: "retail/edge-1", limit: 1, cursor: "1" })).toBe("2: twin");
    expect(await found(EVERYTHING, { labelSelector: "env=prod" })).toBe("2: own deleted");
    expect(await found(tenant)).toBe("3: own deleted class");
    expect(await found(tenant, { labelSelector: "env!=prod" })).toBe("1: class");
    expect(await found(tenant, { cluster: "bank/core" })).toBe("0:");
    expect(await found(scopeOf(["west"], ["none"]))).toBe("0:");
  });

  test("SQL finds the incidents that a walk through every episode finds, for any scope and filter", async () => {
    const oneOf = (...values) => fc.constantFrom(...values);
    const namespaces = Array.from({ length: 12 }, (_, index) => `n${index}`);
    const episode = fc.record({
      managementCluster: oneOf("west", "west", "east", "north"),
      namespace: oneOf(...namespaces),
      name: oneOf("a", "b", ""),
      labels: oneOf({ env: "prod" }, { env: "dev" }),
      openedAt: oneOf(1000, 3000, 5000),
      lasts: oneOf(1000, 3000, undefined),
    });
    const story = fc.record({
      rule: oneOf("paused", "drain-blocked"),
      severity: oneOf("critical", "warning", "info"),
      object: oneOf("Cluster/n0/a", "ClusterClass/n1/web", "Deployment/n0/manager"),
      episodes: fc.uniqueArray(episode, { minLength: 1, maxLength: 3, selector: ({ namespace }) => namespace }),
    });
    const stories = fc.sample(story, { seed: 1, numRuns: 60 });
    // Some also hold up enough clusters at once to share a row, which splits where they close at different times.
    for (const [index, { episodes }] of stories.slice(0, 4).entries()) {
      const many = fc.sample(episode, { seed: index, numRuns: FEWEST_ON_ROSTER });
      const alike = { managementCluster: "west", openedAt: 3000, ...(index % 2 === 0 && { lasts: 3000 }) };
      episodes.splice(0, index % 4 === 0 ? 3 : 0, ...many.map((it, n) => ({ ...it, ...alike, name: `many-${n}` })));
    }
    const store = await open();
    for (const [index, { episodes, ...about }] of stories.entries()) {
      const found = { ...finding, ...about, id: `f${index}`, since: instant(0), evidence: [] };
      const opening = { finding: found, severity: about.severity, changes: [] };
      const openings = episodes.map((it) => ({ episode: { ...it, finding: found }, incident: opening, lateSince: 0 }));
      const opened = await store.table(Episodes).open(openings, new Set());
      const lastsOf = (id) => episodes.find((it) => sameCluster(it, id)).lasts;
      const closings = opened.map((it) => ({ episode: it, at: it.openedAt + lastsOf(it), ending: "cleared" }));
      await store.table(Episodes).close(closings.filter(({ at }) => at));
      Object.assign(stories[index], { id: opened[0].incidentId, findingId: found.id });
    }

    function walk(sources, scope, filter) {
      const is = (field, value) => (filter[field] ?? value) === value;
      return stories.flatMap(({ id, findingId, rule, severity, object, episodes }) => {
        const asCause = { managementCluster: "west", namespace: object.split("/")[1], name: "", labels: {} };
        const seen = episodes
          .filter((it) => sources.some(({ name }) => name === it.managementCluster))
          .flatMap((it) => {
            if (it.name && scope.sees(it.managementCluster, it.namespace)) return it;
            return scope.seesObject("west", object) ? { ...it, ...asCause } : [];
          });
        const isWanted = (it) =>
          is("managementCluster", it.managementCluster) &&
          is("namespace", it.namespace) &&
          is("cluster", `${it.namespace}/${it.name}`) &&
          (!filter.labelSelector || (it.labels.env === "prod") === (filter.labelSelector === "env=prod"));
        const openedAt = Math.min(...seen.map((it) => it.openedAt));
        const closedAt = Math.max(...seen.map((it) => it.openedAt + (it.lasts ?? Infinity)));
        const passes =
          seen.some(isWanted) &&
          is("severity", severity) &&
          is("findingId", findingId) &&
          is("state", closedAt === Infinity ? "open" : "closed") &&
          !(closedAt < Date.parse(filter.since) || openedAt > Date.parse(filter.until));
        const urgency = closedAt === Infinity ? ["critical", "warning", "info"].indexOf(severity) : 3;
        return passes ? { id, rule, urgency, openedAt, clusterCount: seen.filter(({ name }) => name).length } : [];
      });
    }

    const filters = {
      ...{ since: [instant(4000), instant(7000)], until: [instant(3000)], state: ["open", "closed"], rule: ["paused"] },
      ...{ severity: ["warning"], findingId: ["f1", "f2", "f3"], managementCluster: ["west", "east"] },
      ...{
        namespace: ["n0", "n1", "n2"],
        cluster: ["n2/a", "n3/b", "n2/many-3"],
        labelSelector: ["env=prod", "env!=prod"],
      },
    };
    const entry = oneOf(...Object.entries(filters).flatMap(([name, values]) => values.map((value) => [name, value])));
    const scopes = [["*"], ["n0"], ["n1"], ["n2"], ["n1*"], ["n*"]].flatMap((it) => [
      scopeOf(["*"], it),
      scopeOf(["west"], it),
    ]);
    const sourceSets = oneOf(SOURCES, [...SOURCES, { name: "north", mode: "live" }]);
    const anyScope = fc.oneof(fc.constant(EVERYTHING), oneOf(...scopes));
    await fc.assert(
      fc.asyncProperty(sourceSets, anyScope, fc.array(entry, { maxLength: 3 }), async (sources, scope, entries) => {
        const filter = Object.fromEntries(entries);
        const context = { ...contextOf(store), store: store.of(sources).reading() };
        const ofAnyRule = walk(sources, scope, filter);
        const expected = ofAnyRule
          .filter(({ rule }) => rule === (filter.rule ?? rule))
          .sort((a, b) => a.urgency - b.urgency || b.openedAt - a.openedAt || a.id.localeCompare(b.id));
        const first = await readIncidents(context, scope, { ...filter, limit: 5 });
        const rest = first.nextCursor && (await readIncidents(context, scope, { ...filter, cursor: first.nextCursor }));
        const listed = [...first.incidents, ...(rest?.incidents ?? [])];
        expect(listed.map(({ id, openedAt, clusterCount }) => [id, Date.parse(openedAt), clusterCount])).toEqual(
          expected.map(({ id, openedAt, clusterCount }) => [id, openedAt, clusterCount]),
        );
        expect([first.total, first.rules]).toEqual([
          expected.length,
          [...new Set(ofAnyRule.map(({ rule }) => rule))].sort(),
        ]);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("a report gets the episodes of its period, without advisories", async () => {
    const store = await open();
    for (const [name, openedAt, closedAt, severity = "warning"] of [
      ["before", 1000, 2000],
      ["into", 1000, 3000],
      ["open", 3000],
      ["advisory", 3000, 3500, "info"],
      ["after", 4000],
    ]) {
      const opening = { episode: { ...EDGE, name, finding: { id: name }, openedAt }, lateSince: 0 };
      const [episode] = await store
        .table(Episodes)
        .open([{ ...opening, incident: { ...incident, severity } }], new Set());
      if (closedAt) await store.table(Episodes).close([{ episode, at: closedAt, ending: "cleared" }]);
    }
    const rows = await reported(contextOf(store), EVERYTHING, { from: 2000, to: 4000 });
    expect(rows.map(({ episodes }) => episodes[0].places[0].name).sort()).toEqual(["into", "open"]);
  });

  test("an incident closes although replicas close its episodes at once, or one that keeps no index does", async () => {
    const store = await open();
    const openIn = (id, ...names) =>
      store.table(Episodes).open(
        names.map((name) => ({
          episode: { ...EDGE, name, finding: { ...finding, id }, openedAt: 1000 },
          incident,
          lateSince: 0,
        })),
        new Set(),
      );
    const stillOpen = async () => (await readIncidents(contextOf(store), EVERYTHING, { state: "open" })).total;
    const [shared] = [await openIn("shared", "a", "b", "c"), await openIn("other", "a")];
    await times(3, (index) => store.table(Episodes).close([{ episode: shared[index], at: 2000, ending: "cleared" }]));
    expect(await stillOpen()).toBe(1);
    await store.table(Direct).run(sql`update episodes set closed_at = ${instant(2000)}, ending = 'cleared'`);
    await store.table(IncidentIndex).catchUp();
    expect(await stillOpen()).toBe(0);
    await store.table(Retention).prune(3000);
    expect((await store.table(Direct).run(sql`select id from places`)).rows).toEqual([{ id: 3 }]);
  });

  describe("an outage of many clusters", () => {
    const clusters = Array.from({ length: 600 }, (_, index) => ({
      ...{ managementCluster: "west", namespace: `n${index % 3}`, name: `edge-${index}` },
      labels: { env: index < 100 ? "dev" : "prod" },
    }));
    const outage = { ...incident.finding, object: "ManagementCluster//west", summary: "Lost", evidence: [] };
    const begin = (store, openedAt, some = clusters, ended = []) =>
      store.table(Episodes).open(
        some.map((it) => ({
          ...{ episode: { ...it, finding: outage, openedAt }, incident: { ...incident, finding: outage } },
          lateSince: 0,
        })),
        new Set(ended.map(({ id }) => id)),
      );
    const end = (store, episodes, at, stateAfter = "healthy") =>
      store.table(Episodes).close(episodes.map((episode) => ({ episode, at, ending: "cleared", stateAfter })));
    const rowsIn = async (store, table) =>
      (await store.table(Direct).run(sql`select id from ${sql.table(table)}`)).rows.length;
    const idsOf = (episodes) => episodes.map(({ id }) => id).sort();

    test("is one row, on which replicas agree, and from which clusters that end otherwise split off", async () => {
      const store = await open();
      const [episodes, same] = await times(2, () => begin(store, 1000));
      expect([await rowsIn(store, "episodes"), idsOf(same)]).toEqual([1, idsOf(episodes)]);

      const [gone, ...others] = episodes;
      await times(2, () => end(store, [gone], 2000, "deleted"));
      expect(idsOf(await store.table(Episodes).stillOpen())).toEqual(idsOf(others));
      // A replica that is late finds the closed episode, and cannot close the cluster's next one.
      expect(await begin(store, 2500, [clusters[0]])).toMatchObject([{ id: gone.id, closed: { at: 2000 } }]);
      await begin(store, 3000, [clusters[0]], [gone]);
      await end(store, episodes, 4000);
      expect(await rowsIn(store, "episodes")).toBe(3);
      const timelineOf = async (cluster) =>
        (await store.table(Episodes).newest(cluster, 9000, 10)).map(({ closed }) => closed?.stateAfter ?? "open");
      expect([await timelineOf(clusters[0]), await timelineOf(clusters[1])]).toEqual([
        ["open", "deleted"],
        ["healthy"],
      ]);
    });

    test("counts for the clusters that it held up, also once they are gone, and for none that came later", async () => {
      const context = contextOf(await open());
      const { store } = context;
      const [gone, later] = [clusters[0], { ...clusters[1], name: "later", labels: { env: "new" } }];
      const first = await begin(store, 1000);
      await end(store, first, 2000);
      const second = await begin(store, 5000, [...clusters.slice(1), later], first);
      await end(store, second, 7000);
      // The second adds only its roster and the new cluster.
      expect([await rowsIn(store, "episodes"), await rowsIn(store, "places")]).toEqual([2, 603]);

      const sizes = async (query, scope = EVERYTHING) =>
        (await readIncidents(context, scope, query)).incidents.map(
          (it) => `${Date.parse(it.openedAt)}: ${it.clusterCount}`,
        );
      expect(await sizes({ cluster: "n0/edge-0" })).toEqual(["1000: 600"]);
      expect(await sizes({ labelSelector: "env=new" })).toEqual(["5000: 600"]);
      expect(await sizes({}, scopeOf(["*"], ["n1"]))).toEqual(["5000: 201", "1000: 200"]);
      expect(await sizes({}, scopeOf(["*"], ["other"]))).toEqual([]);
      const openings = async (cluster) =>
        (await store.table(Episodes).newest(cluster, 9000, 10)).map((it) => it.openedAt);
      expect([await openings(gone), await openings(later), await openings(clusters[1])]).toEqual([
        [1000],
        [5000],
        [5000, 1000],
      ]);
      const inReport = await reported(context, EVERYTHING, { from: 0, to: 9000 }, { labelSelector: "env=dev" });
      expect(inReport.map(({ episodes }) => episodes[0].places.length)).toEqual([100, 99]);

      await store.table(Retention).prune(3000);
      expect([await rowsIn(store, "places"), await sizes({})]).toEqual([601, ["5000: 600"]]);
      expect(await store.of(SOURCES).table(Episodes).ofRule(finding.rule)).toHaveLength(600);
    });
  });

  test("totals stay exact as incidents close, get worse and are pruned", async () => {
    const context = contextOf(await open());
    const { store } = context;
    const [episode] = await store
      .table(Episodes)
      .open([{ episode: { ...EDGE, finding, openedAt: 1000 }, incident, lateSince: 0 }], new Set());
    const totals = () =>
      Promise.all(
        [{}, { state: "closed" }, { severity: "warning" }].map(
          async (query) => (await readIncidents(context, EVERYTHING, query)).total,
        ),
      );
    expect(await totals()).toEqual([1, 0, 1]);
    await times(2, () => store.table(Episodes).close([{ episode, at: 2000, ending: "cleared" }]));
    expect(await totals()).toEqual([1, 1, 1]);
    await store.table(IncidentTable).raiseSeverity(episode.incidentId, "critical");
    expect(await totals()).toEqual([1, 1, 0]);
    expect((await readIncidents(context, EVERYTHING, { severity: "warning" })).rules).toEqual([]);
    await store.table(Retention).prune(3000);
    expect(await totals()).toEqual([0, 0, 0]);
  });

  test("the total of changes is exact at the edges of days, whoever stores them, and after pruning", async () => {
    const context = contextOf(await open());
    const instants = [1, 2, 3, 4].flatMap((day) => [days(day) - 1, days(day), days(day) + 1]);
    const changes = instants.map((at, index) => ({
      ...{ id: `${at}`, at: instant(at), managementCluster: "west", operation: "update", fields: [] },
      object: `Cluster/${index % 2 ? "retail" : "bank"}/a`,
    }));
    await times(3, () => storeChanges(context, changes));
    const totalOf = async (since, until, scope = EVERYTHING) =>
      (await readChanges(context, scope, { since: instant(since), until: instant(until), limit: 1 })).total;
    for (const since of instants.slice(0, 3))
      for (const until of instants.slice(-3))
        expect(await totalOf(since, until)).toBe(instants.filter((at) => at >= since && at <= until).length);
    expect(await totalOf(0, days(9), scopeOf(["west"], ["retail"]))).toBe(6);
    await context.store.table(Retention).prune(days(2) + 1);
    expect([await totalOf(0, days(9)), await totalOf(days(5), days(9))]).toEqual([7, 0]);
  });

  test("one statement gives each of several incidents its own changes and records", async () => {
    const context = contextOf(await open());
    const { store } = context;
    const changes = [
      ["own", 1000, "Cluster/retail/edge-1", "retail/edge-1"],
      ["class", 2000, "ClusterClass/retail/web"],
      ["deleted", 2500, "AWSMachineTemplate/retail/old", "retail/edge-1", "delete"],
      ["other", 3000, "Cluster/retail/edge-2", "retail/edge-2"],
      ["late", 5000, "Cluster/retail/edge-1", "retail/edge-1"],
    ].map(([id, at, object, cluster, operation = "update"]) => ({
      ...{ id, at: instant(at), managementCluster: "west", object, cluster, operation, fields: [] },
    }));
    await storeChanges(context, changes);
    const concern = { ...EDGE, used: ["ClusterClass/retail/web", "Cluster/retail/edge-1"], from: 0, to: 4000 };
    const concerns = [concern, { ...concern, managementCluster: "east" }, { ...concern, to: 9000 }];
    const idsIn = (lists) => lists.map((list) => list.map(({ id }) => id).join(" "));
    expect(idsIn(await store.table(ChangeSearch).newestOfEach(concerns, 2))).toEqual(["class own", "", "late class"]);

    for (const [id, at, fields] of [
      ["silenced", 1000, { remedy: "silence", object: finding.object }],
      ["lifted", 3000, { remedy: "end-silence", object: finding.object }],
      ["paused", 2500, { cluster: "retail/edge-1" }],
      ["similar", 2500, { cluster: "retail/edge" }],
      ["window", 9000, { remedy: "end-maintenance" }],
    ])
      await store.table(AuditLog).add(record(id, { at: instant(at), ...fields }));
    const subjects = [
      { finding, episodes: [EDGE], period: { from: 2000, to: 4000 } },
      { finding, episodes: [{ ...EDGE, namespace: "bank" }], period: { from: 4000, to: 5000 } },
    ];
    const audit = store.table(ActionSearch);
    expect(await audit.silenceBefore(subjects)).toMatchObject([{ id: "silenced" }, undefined]);
    expect(idsIn(await audit.during(subjects))).toEqual(["paused lifted", ""]);
    expect(idsIn(await audit.windowEnds(subjects))).toEqual(["window", ""]);
  });

  describe("on an aged database", () => {
    let store, fleet, settings;
    beforeAll(async () => {
      const databaseUrl = await postgres?.createDatabase();
      settings = databaseUrl ? { databaseUrl } : { dataDir: mkdtempSync(join(tmpdir(), "refloat-aged-")) };
      fleet = await agedFleet(100);
      store = (await openStore(settings)).of(fleet.sources);
      const aged = new AgedDatabase(settings, 100);
      await aged.addFleet(250);
      await aged.growTo(5000);
      await aged.close();
    });
    afterAll(async () => {
      fleet.stop();
      await store.close();
      if (settings.dataDir) rmSync(settings.dataDir, { recursive: true });
    });
    const plansOf = (read, query) => store.table(Direct).plansOf((store) => read({ fleet, store }, EVERYTHING, query));

    test.each([
      ["a timeline", readTimeline, { ...agedCluster(7), limit: 100 }],
      ["a cluster's changes", readChanges, { cluster: "team-7/edge-7", since: timestamp(0), limit: 50 }],
    ])("%s reads nothing of other clusters", async (_, read, query) => {
      const plans = await plansOf(read, query);
      expect(plans).toMatch(/observations_by_cap[^]*observations_by_cluster/);
      expect(plans).not.toMatch(/(observations|changes)_by_time|by_closing|(SCAN|Seq Scan on) (observations|episodes)/);
    });

    test("a page of changes or incidents comes from an index that is in its order", async () => {
      expect(await plansOf(readChanges, { limit: 50 })).toMatch(/changes_by_time/);
      for (const query of [{}, { labelSelector: "env=prod" }])
        expect(await plansOf(readIncidents, { ...query, limit: 50 })).toMatch(/incidents_by_urgency/);
      const week = await plansOf(readIncidents, { since: timestamp(Date.now() - days(7)), limit: 50 });
      expect(week).toMatch(/incidents_by_rule[^]*incidents_by_urgency/);
      expect(week).not.toMatch(/SCAN episodes|Seq Scan on episodes/);
    });

    test("the incidents since a time are counted from one range of an index for each rule", async () => {
      const query = { since: timestamp(Date.now() - days(30)), labelSelector: "env=prod", limit: 50 };
      expect(await plansOf(readIncidents, query)).toMatch(
        /incidents_by_rule \(rule=\? AND closed_at>\?\)|Index Cond: \(\(rule = \w+\.name\) AND \(closed_at >=/,
      );
    });

    test("one cluster's incidents are looked up by its places", async () => {
      const plans = await plansOf(readIncidents, { cluster: "team-7/edge-7", limit: 10 });
      expect(plans).toMatch(/incidents_by_place/);
      expect(plans).not.toMatch(/incidents_by_urgency/);
    });

    test("a list of any time takes its total from the counts", async () => {
      expect(await plansOf(readChanges, { since: timestamp(0), limit: 50 })).toMatch(/change_counts/);
      for (const query of [{}, { labelSelector: "env=prod" }])
        expect(await plansOf(readIncidents, { ...query, limit: 50 })).toMatch(/incident_counts/);
      expect((await readIncidents({ fleet, store }, EVERYTHING, { limit: 1 })).total).toBe(5000);
    });

    test("a report reads its incidents in slices of one index, and each of them once", async () => {
      const period = { from: 0, to: Date.now() };
      const { total } = await readIncidents({ fleet, store }, EVERYTHING, { severity: "info", limit: 1 });
      expect(await reported({ fleet, store }, EVERYTHING, period)).toHaveLength(5000 - total);
      const plans = await plansOf(reported, { ...period, from: Date.now() - days(7) });
      expect(plans).toMatch(/incidents_to_report/);
      expect(plans).not.toMatch(/SCAN (incidents|episodes)|Seq Scan on (incidents|episodes)/);
    });

    test("the changes of many incidents are looked up by their clusters and objects", async () => {
      const concerns = [1, 2].map((index) => ({
        ...agedCluster(index),
        used: ["ClusterClass/a/b"],
        from: 0,
        to: Date.now(),
      }));
      const plans = await plansOf(({ store }) => store.table(ChangeSearch).newestOfEach(concerns, 10));
      expect(plans).toMatch(/observations_by_cap[^]*observations_by_cluster/);
      expect(plans).not.toMatch(/_by_time|(SCAN|Seq Scan on) observations/);
    });

    test("any number of changes can be listed", async () => {
      const { total, changes } = await readChanges({ fleet, store }, EVERYTHING, { since: timestamp(0) });
      expect([total, changes.length]).toEqual([25_000, 25_000]);
    });

    test("a timeline's pages reach every change and episode once", async () => {
      const read = (query) => readTimeline({ fleet, store }, EVERYTHING, { ...agedCluster(7), ...query });
      const pages = [await read({ limit: 30 })];
      while (pages.at(-1).nextCursor) pages.push(await read({ limit: 30, cursor: pages.at(-1).nextCursor }));
      const entries = pages.flatMap((page) => page.entries);
      expect(entries).toEqual((await read({ limit: 1900 })).entries);
      expect(entries.filter(({ type }) => type === "change")).toHaveLength(250);
    });

    test("reads that never end hold up no write, are no outage, and stop when they are abandoned", async () => {
      const outages = [];
      onTestFinished(store.onOutage((cause) => outages.push(cause)));
      const endless = sql`with recursive n (i) as (select 1 union all select i from n) select count(*) from n`;
      const answer = (reader) => reader.table(Direct).run(sql`select 1 as one`);
      await answer(store.reading());
      const request = new AbortController();
      const reads = times(12, () =>
        store
          .reading(request.signal)
          .table(Direct)
          .run(endless)
          .catch((error) => error),
      );
      for (let write = 0; write < 20; write++) await store.ping();
      request.abort();
      expect((await reads).map(({ problem }) => problem.status)).toEqual(Array(12).fill(499));
      expect([(await answer(store.reading())).rows, outages]).toEqual([[{ one: 1 }], []]);
      const running = "select pid from pg_stat_activity where state = 'active' and query like 'with recursive n%'";
      if (postgres) expect(await postgres.query(settings.databaseUrl, running)).toEqual([]);
    });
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

  test("the audit log finds a refusal by its words, and a tenant only by those that they may read", async () => {
    const context = contextOf(await open());
    const guards = [
      { id: "paused", passed: false, detail: "It has no Pause" },
      { id: "safe-side", passed: false, detail: "The copy in east is whole" },
    ];
    const refused = { result: "refused", guards, lead: "Refused", mentions: { "safe-side": ["east"] } };
    const detail = `Refused: ${guards.map((guard) => guard.detail).join("; ")}`;
    await context.store.table(AuditLog).add(record("a", { ...refused, detail }));
    const totals = (scope) =>
      Promise.all(
        ["no pause", "in east"].map(
          async (search) => (await listActions.run({ ...context, caller: { scope } }, { search })).total,
        ),
      );
    expect([await totals(EVERYTHING), await totals(scopeOf(["west"], ["retail"]))]).toEqual([
      [1, 1],
      [1, 0],
    ]);
  });

  test("the status page recalls the clusters that were last in trouble", async () => {
    const spans = (await open()).table(StatusSpans);
    const sample = { name: "Shop", troubled: new Map([["a", { trouble: "outage" }]]) };
    for (const troubled of [new Map(), sample.troubled]) await spans.remember([{ ...sample, troubled }]);
    expect(await spans.recall()).toEqual([sample]);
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
