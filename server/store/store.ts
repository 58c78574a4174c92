import { sql } from "kysely";
import { AlertTable } from "./alerts";
import { AuditBacklog } from "./audit-backlog";
import { AuditLog } from "./audit-log";
import { ClockTable } from "./clocks";
import { Episodes } from "./episodes";
import { FollowUps } from "./follow-ups";
import { FormerIdTable } from "./former-ids";
import { Locks } from "./locks";
import { Observations } from "./observations";
import { Plans } from "./plans";
import { SessionTable } from "./sessions";
import { SignIns } from "./sign-ins";
import { SilenceTable } from "./silences";
import { StatusSpans } from "./status-spans";
import { storableText } from "./storable-text";

export interface StoreSettings {
  /** Of PostgreSQL. Absent: SQLite. */
  databaseUrl?: string;
  /** SQLite's folder. Absent: nothing outlives the process. */
  dataDir?: string;
}

export type Store = Awaited<ReturnType<typeof openStore>>;

/** What Kubernetes forgets. Several processes may share it, so every claim is one atomic statement. */
export async function openStore({ databaseUrl, dataDir }: StoreSettings = {}) {
  // Each driver is loaded only if it is used.
  const opened = databaseUrl
    ? await (await import("./postgres")).openPostgres(databaseUrl)
    : await (await import("./sqlite")).openSqlite(dataDir);
  const db = opened.withPlugin(storableText);
  const audit = new AuditLog(db);
  return {
    isInMemory: !databaseUrl && !dataDir,
    plans: new Plans(db),
    locks: new Locks(db),
    audit,
    backlog: new AuditBacklog(audit),
    followUps: new FollowUps(db),
    observations: new Observations(db),
    episodes: new Episodes(db),
    silences: new SilenceTable(db),
    sessions: new SessionTable(db),
    signIns: new SignIns(db),
    statusSpans: new StatusSpans(db),
    alerts: new AlertTable(db),
    clocks: new ClockTable(db),
    formerIds: new FormerIdTable(db),
    /** A write that changes nothing, because a standby would answer a read. */
    ping: async () => void (await sql`delete from locks where 1 = 0`.execute(db)),
    close: () => db.destroy(),
  };
}
