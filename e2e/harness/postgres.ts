// A real PostgreSQL on loopback.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pg from "pg";
import { freePorts, startDaemon, type Daemon } from "./daemon";
import { install } from "./install";
import { retry } from "./retry";
import { findOrAptInstall, isRoot, onPath } from "./system";

export const PASSWORD = "MARKER-database";
const DEBIAN = "/usr/lib/postgresql";
/** PostgreSQL refuses to run as root. */
const USER = isRoot ? { uid: 65534, gid: 65534 } : undefined;

function findInitdb(): string | undefined {
  const debians = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin/initdb")) : [];
  return debians.findLast((path) => existsSync(path)) ?? onPath("initdb");
}

async function findPrograms(): Promise<string> {
  const initdb = findOrAptInstall("postgresql", findInitdb);
  return initdb ? dirname(initdb) : install({ name: "postgresql-18", condaPackages: ["postgresql=18"] });
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

export async function startPostgres() {
  const programs = await findPrograms();
  const folder = mkdtempSync(join(tmpdir(), "refloat-postgres-"));
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  writeFileSync(passwordFile, PASSWORD);
  if (USER) chownSync(folder, USER.uid, USER.gid);
  const asUser = { ...USER, cwd: folder };
  const access = ["--username=refloat", `--pwfile=${passwordFile}`, "--auth=scram-sha-256"];
  // A collation for people, as hosted databases have, so that no query may rely on the order of bytes.
  const text = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"];
  execFileSync(join(programs, "initdb"), [...access, ...text, "--no-sync", data], asUser);

  const [port = 0] = await freePorts(1);
  const urlOf = (database: string) => `postgres://refloat:${PASSWORD}@127.0.0.1:${port}/${database}`;
  async function query(url: string, sql: string): Promise<unknown[]> {
    const client = new pg.Client(url);
    await client.on("error", () => {}).connect();
    return client
      .query<object>(sql)
      .then(({ rows }) => rows)
      .finally(() => client.end());
  }

  let daemon: Daemon | undefined;
  async function start(): Promise<void> {
    const args = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    // On SIGQUIT it ends its sessions too, without a checkpoint, as in a crash.
    daemon ??= startDaemon(join(programs, "postgres"), args, join(folder, "log"), { ...asUser, killSignal: "SIGQUIT" });
    await retry(
      () => query(urlOf("postgres"), "select 1"),
      () => daemon?.assertRunning(),
    );
  }
  async function crash(): Promise<void> {
    await daemon?.kill();
    daemon = undefined;
  }

  await start();
  let databases = 0;
  return {
    port,
    programs,
    query,
    start,
    crash,
    /** Resolves to the URL of an empty one. */
    async createDatabase(): Promise<string> {
      const name = `refloat_${++databases}`;
      await query(urlOf("postgres"), `create database ${name}`);
      return urlOf(name);
    },
    stop: () => crash().then(() => rmSync(folder, { recursive: true, force: true })),
  };
}
