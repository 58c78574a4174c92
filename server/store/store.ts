import { AuditLog } from "./audit-log";
import { Episodes } from "./episodes";
import { FollowUps } from "./follow-ups";
import { Locks } from "./locks";
import { Observations } from "./observations";
import { Plans } from "./plans";
import { SessionTable } from "./sessions";
import { SignIns } from "./sign-ins";
import { SilenceTable } from "./silences";
import { openSqlite } from "./sqlite";
import { StatusSpans } from "./status-spans";

export interface StoreSettings {
  /** Absent: nothing outlives the process. */
  dataDir?: string;
}

export type Store = Awaited<ReturnType<typeof openStore>>;

/** What Kubernetes forgets. Several processes may share it, so every claim is one atomic statement. */
export async function openStore({ dataDir }: StoreSettings = {}) {
  const db = await openSqlite(dataDir);
  return {
    plans: new Plans(db),
    locks: new Locks(db),
    audit: new AuditLog(db),
    followUps: new FollowUps(db),
    observations: new Observations(db),
    episodes: new Episodes(db),
    silences: new SilenceTable(db),
    sessions: new SessionTable(db),
    signIns: new SignIns(db),
    statusSpans: new StatusSpans(db),
    close: () => db.destroy(),
  };
}
