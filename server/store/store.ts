import { AuditLog } from "./audit-log";
import { FollowUps } from "./follow-ups";
import { Locks } from "./locks";
import { Plans } from "./plans";
import { openSqlite } from "./sqlite";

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
    close: () => db.destroy(),
  };
}
