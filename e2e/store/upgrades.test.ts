import { pino } from "pino";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { label, set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { claimVersion } from "@/lib/demo/incidents/upgrades";
import { days, hours, minutes } from "@/lib/kube/time";
import { objectsOf } from "@/lib/testing/diagnose";
import { replaceMachine } from "@/lib/testing/upgrades";
import { FleetReader } from "@/server/api/fleet-reader";
import { Scope } from "@/server/auth/scope/scope";
import { startHistory } from "@/server/features/history/history";
import { listFinishedUpgrades } from "@/server/features/rollouts/operations";
import { UpgradeTable } from "@/server/features/rollouts/tables";
import { UpgradeKeeper } from "@/server/features/rollouts/upgrade-keeper";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";
import { openStore, type Store } from "@/server/store/store";
import { startPostgres } from "../harness/postgres";

const TO = "v1.34.3";
const log = pino({ level: "warn" });
const scopeOf = (namespace: string) =>
  new Scope([{ role: "viewer", managementClusters: ["*"], namespaces: [namespace] }]);

let postgres;
beforeAll(async () => {
  if (inject("database") === "PostgreSQL") postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

/** A replica that sees the draft as it is now, and has taken one look at it. */
async function replica(store: Store, draft: ClusterDraft, retention = days(90)) {
  const objects = objectsOf(draft);
  const source = new MemorySource({ name: "mgmt", mode: "demo", objects });
  const fleet = new Fleet([Object.assign(source, { mode: "live" })]);
  onTestFinished(() => fleet.stop());
  const context = { fleet, store, log, retention };
  const history = await startHistory(context);
  const keeper = new UpgradeKeeper(context);
  fleet.start();
  await fleet.whenReady();
  await history.stop();
  async function look() {
    await keeper.load(Date.now());
    keeper.advance(Date.now());
    await keeper.save(Date.now());
  }
  await look();
  const finished = async (scope = scopeOf("*"), query = {}) =>
    (await listFinishedUpgrades.run({ ...context, caller: { scope } }, { limit: 50, ...query })).upgrades;
  return { look, keeper, finished, reader: new FleetReader(fleet) };
}

function upgrading(): ClusterDraft {
  const draft = buildCluster({ now: Date.now() });
  label(draft.cluster, "team", "shop");
  set(draft.deployment, { "spec.template.spec.version": TO });
  claimVersion(draft, draft.deployment, "argocd-controller", minutes(50));
  replaceMachine(draft, draft.worker(), TO, minutes(49));
  return draft;
}

function finish(draft: ClusterDraft): void {
  replaceMachine(draft, draft.worker(), TO, minutes(1));
  claimVersion(draft, draft.deployment, "someone-else", 0);
}

describe(`on ${inject("database")}`, () => {
  async function open() {
    const store = await openStore({ databaseUrl: await postgres?.createDatabase() });
    onTestFinished(store.close);
    return store;
  }

  test("an upgrade outlives a restart, and keeps its start, its incident and the Pod that blocked it", async () => {
    const [store, draft] = [await open(), upgrading()];
    blockDrain(draft, draft.worker(), minutes(45), "shop/db");
    expect(await (await replica(store, draft)).finished()).toEqual([]);

    finish(draft);
    const { finished, reader } = await replica(store, draft);
    expect(await finished()).toMatchObject([
      {
        outcome: "done",
        startedBy: "argocd-controller",
        seconds: 49 * 60,
        slowestStep: { name: "edge-1-workers" },
        incidents: [{ summary: expect.stringMatching(/^A disruption budget blocks a drain/) }],
      },
    ]);
    expect(reader.get("upgrades", {}).upgrades).toMatchObject([{ phase: "done" }]);
    expect(reader.get("upgradeReadiness", { to: TO }).clusters[0].checks).toContainEqual({
      id: "history",
      result: "warning",
      detail: expect.stringContaining(": Pod shop/db-0"),
    });

    expect(await finished(scopeOf("other"))).toEqual([]);
    expect(await finished(scopeOf("retail"), { labelSelector: "team=shop", cluster: "retail/edge-1" })).toHaveLength(1);
    for (const query of [{ labelSelector: "team=other" }, { since: draft.ago(0) }, { until: draft.ago(hours(1)) }])
      expect(await finished(scopeOf("*"), query)).toEqual([]);
  });

  test("replicas store one record, and mend what one that was behind has written", async () => {
    const [store, draft] = [await open(), upgrading()];
    await Promise.all([replica(store, draft), replica(store, draft)]);
    const behind = await store.table(UpgradeTable).savedSince(0);
    expect(behind).toHaveLength(1);

    finish(draft);
    const ahead = await replica(store, draft);
    await store.table(UpgradeTable).save(behind, Date.now());
    expect(await ahead.finished()).toEqual([]);
    await ahead.look();
    expect(await ahead.finished()).toMatchObject([{ id: behind[0].id, outcome: "done" }]);
  });

  test("retention ends it, in the database and in memory", async () => {
    const [store, draft] = [await open(), upgrading()];
    await replica(store, draft);
    finish(draft);
    const { keeper, reader, finished } = await replica(store, draft, days(1));
    await store.table(UpgradeTable).prune(Date.now() - days(1));
    expect(await finished()).toHaveLength(1);
    await store.table(UpgradeTable).prune(Date.now() + 1);
    await keeper.load(Date.now() + days(2));
    expect([await finished(), reader.get("upgrades", {}).upgrades]).toEqual([[], []]);
  });
});
