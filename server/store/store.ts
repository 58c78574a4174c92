import { AlertTable } from "./alerts";
import { AuditBacklog } from "./audit-backlog";
import { AuditLog } from "./audit-log";
import { ChangeSearch } from "./changes";
import { ClockTable } from "./clocks";
import { EpisodeSearch } from "./episode-search";
import { Episodes } from "./episodes";
import { FollowUps } from "./follow-ups";
import { FormerIdTable } from "./former-ids";
import { IncidentUpdates } from "./incident-updates";
import { IncidentTable } from "./incidents";
import { Locks } from "./locks";
import { MaintenanceTable } from "./maintenance";
import { Observations } from "./observations";
import { outage, type ReportOutage } from "./outage";
import { Plans } from "./plans";
import { SessionTable } from "./sessions";
import { SignIns } from "./sign-ins";
import { SilenceTable } from "./silences";
import { StatusSpans } from "./status-spans";
import { storableText } from "./storable-text";
import type { Database } from "./tables";
import { TokenTable } from "./tokens";
import { WatchSpans } from "./watch-spans";
import { UpgradeTable } from "./upgrades";

export interface StoreSettings {
  /** Of PostgreSQL. Absent: SQLite. */
  databaseUrl?: string;
  /** SQLite's folder. Absent: nothing outlives the process. */
  dataDir?: string;
  /** Of the processes that share a folder, only one may. */
  sendsAlerts?: boolean;
}

export type Store = Awaited<ReturnType<typeof openStore>>;

/** Each driver is loaded only if it is used. */
async function connect(
  { databaseUrl, dataDir, sendsAlerts }: StoreSettings,
  report: ReportOutage,
): Promise<{ opened: Database; endClaim?: () => void }> {
  if (databaseUrl) return { opened: await (await import("./postgres")).openPostgres(databaseUrl, report) };
  const { claimSending, openSqlite, openSqliteInMemory } = await import("./sqlite");
  if (!dataDir) return { opened: await openSqliteInMemory() };
  const endClaim = sendsAlerts ? claimSending(dataDir) : undefined;
  return { opened: await openSqlite(dataDir, report), endClaim };
}

/** What Kubernetes forgets. Several processes may share it, so every claim is atomic. */
export async function openStore(settings: StoreSettings = {}) {
  const listeners = new Set<(cause: unknown) => void>();
  const { opened, endClaim } = await connect(settings, (cause) => {
    for (const listener of listeners) listener(cause);
    return outage(cause);
  });
  const db = opened.withPlugin(storableText);
  const locks = new Locks(db);
  const audit = new AuditLog(db);
  return {
    isInMemory: !settings.databaseUrl && !settings.dataDir,
    /** No other process can send alerts, so there is nothing to elect. */
    isSoleSender: endClaim !== undefined,
    plans: new Plans(db),
    locks,
    audit,
    backlog: new AuditBacklog(audit),
    followUps: new FollowUps(db),
    observations: new Observations(db),
    changes: new ChangeSearch(db),
    episodes: new Episodes(db),
    episodeSearch: new EpisodeSearch(db),
    incidents: new IncidentTable(db),
    incidentUpdates: new IncidentUpdates(db),
    watchSpans: new WatchSpans(db),
    upgrades: new UpgradeTable(db),
    silences: new SilenceTable(db),
    maintenance: new MaintenanceTable(db),
    sessions: new SessionTable(db),
    tokens: new TokenTable(db),
    signIns: new SignIns(db),
    statusSpans: new StatusSpans(db),
    alerts: new AlertTable(db),
    clocks: new ClockTable(db),
    formerIds: new FormerIdTable(db),
    /** A real write, because a standby or a full disk would answer anything less. */
    ping: () => locks.overwrite("ping"),
    /** Calls back for each statement that finds the database unavailable. Returns its own clean-up. */
    onOutage(listener: (cause: unknown) => void): () => void {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close: () => db.destroy().finally(endClaim),
  };
}
