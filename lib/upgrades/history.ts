import type { UpgradeRecord } from "./record";

export interface BlockedDrain {
  at: number;
  /** What Cluster API said was left on the Node. */
  by?: string;
}

/** What the database knows and the queries need, by `clusterKey`. It covers every tenant. */
export interface UpgradeHistory {
  /** Each cluster's latest upgrade, under way or ended. */
  latest: ReadonlyMap<string, UpgradeRecord>;
  /** The one before that. */
  previous: ReadonlyMap<string, UpgradeRecord>;
  /** Each cluster's last blocked drain. Absent without a database. */
  drains?: ReadonlyMap<string, BlockedDrain> | "unreadable";
}

export const NO_UPGRADE_HISTORY: UpgradeHistory = { latest: new Map(), previous: new Map() };
