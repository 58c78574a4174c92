import { connect, createServer } from "node:net";
import pg from "pg";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { listen } from "@/server/api/http/listen";
import { AuditLog } from "@/server/audit/audit-log";
import { openStore } from "@/server/store/store";
import { freePorts } from "../harness/daemon";
import { PASSWORD, startPostgres } from "../harness/postgres";

let postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.stop());

const UNAVAILABLE = { problem: { status: 503, detail: "Refloat's database is unavailable." } };
const at = (url, parts) => Object.assign(new URL(url), parts).href;

async function open(databaseUrl) {
  const store = await openStore({ databaseUrl });
  onTestFinished(store.close);
  return store;
}

test("replicas that start together migrate once", async () => {
  const url = await postgres.createDatabase();
  const stores = await Promise.all([open(url), open(url), open(url), open(url)]);
  for (const store of stores) expect(await store.table(AuditLog).list({})).toMatchObject({ total: 0 });
});

test("a start that fails names its cause, and never the password", async () => {
  const [url, newer] = [await postgres.createDatabase(), await postgres.createDatabase()];
  await open(newer);
  await postgres.query(newer, "insert into kysely_migration values ('999-later', '2099')");
  for (const [wrong, cause] of [
    [at(url, { password: `${PASSWORD}-old` }), "password authentication failed"],
    [at(url, { pathname: "/absent" }), 'database "absent" does not exist'],
    [at(url, { port: (await freePorts(1))[0] }), "ECONNREFUSED"],
    [`${url}?sslmode=verify-full`, "does not support SSL"],
    [url.replace("postgres:", "mysql:"), "must look like postgres://"],
    [url.replace(PASSWORD, `${PASSWORD}#1`), "percent-encoded"],
    [url.replace(PASSWORD, `12/${PASSWORD}`), "percent-encoded"],
    [url.replace(PASSWORD, `12?${PASSWORD}`), "percent-encoded"],
    [newer, "a newer release of Refloat has changed it"],
  ]) {
    const { message } = await open(wrong).catch((error) => error);
    expect(message).toContain(cause);
    expect(message).not.toContain(PASSWORD);
  }
});

test("another application's tables in another schema are left alone", async () => {
  const url = await postgres.createDatabase();
  await postgres.query(
    url,
    "create schema shop; create table shop.kysely_migration (name text); create table shop.kysely_migration_lock (id text)",
  );
  expect(await (await open(url)).table(AuditLog).list({})).toMatchObject({ total: 0 });
});

test("a crash is an outage, and the store works again once the database is back", async () => {
  const store = await open(await postgres.createDatabase());
  await store.ping();
  await postgres.crash();
  await expect(store.ping()).rejects.toMatchObject(UNAVAILABLE);
  await postgres.start();
  await expect(store.ping()).resolves.toBeUndefined();
});

test("a read-only database is unavailable, and a new connection finds it writable again", async () => {
  const url = await postgres.createDatabase();
  await open(url);
  const setReadOnly = (value) =>
    postgres.query(
      at(url, { pathname: "/postgres" }),
      `alter database ${new URL(url).pathname.slice(1)} set default_transaction_read_only = ${value}`,
    );
  await setReadOnly("on");
  const store = await open(url);
  await expect(store.ping()).rejects.toMatchObject(UNAVAILABLE);
  await setReadOnly("off");
  await expect(store.ping()).resolves.toBeUndefined();
});

test("a statement that waits for a lock is ended on the server too", async () => {
  const url = await postgres.createDatabase();
  const store = await open(url);
  const blocker = new pg.Client(url);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  await blocker.query("begin; lock table locks");
  await expect(store.ping()).rejects.toMatchObject(UNAVAILABLE);
  expect(await postgres.query(url, "select pid from pg_stat_activity where wait_event_type = 'Lock'")).toEqual([]);
});

test("a connection that hangs is given up, and not used again", async () => {
  const clients = [];
  const relay = createServer((client) => {
    const upstream = connect(postgres.port, "127.0.0.1");
    clients.push(client);
    client.pipe(upstream).pipe(client);
    for (const socket of [client, upstream]) socket.on("error", () => {});
  });
  const port = await listen(relay, "127.0.0.1", 0);
  onTestFinished(() => void relay.close());
  const store = await open(at(await postgres.createDatabase(), { port }));
  await store.ping();
  for (const client of clients) client.unpipe();
  await expect(store.ping()).rejects.toMatchObject(UNAVAILABLE);
  await expect(store.ping()).resolves.toBeUndefined();
});
