import type { FinishedQuery } from "@/lib/api/upgrades";
import { clusterIdOf } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import type { Episode } from "@/lib/history/episode";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import type { BlockedDrain } from "@/lib/upgrades/history";
import type { UpgradeRecord } from "@/lib/upgrades/record";
import { placeColumns, type HistoryPlace } from "./history-place";
import { instant, type Database, type Tables } from "./tables";

export interface StoredUpgrade {
  record: UpgradeRecord;
  inMemory: boolean;
}

const toStored = ({ content, in_memory }: Pick<Tables["upgrades"], "content" | "in_memory">): StoredUpgrade => ({
  record: JSON.parse(content) as UpgradeRecord,
  inMemory: in_memory === 1,
});

/**
 * Upgrades, under way and ended. Replicas derive the same record and id from the same objects, so whichever writes
 * last is right. If that one was behind, the others read its record back, and advance it again.
 */
export class UpgradeTable {
  constructor(private readonly db: Database) {}

  async save(upgrades: readonly StoredUpgrade[], now: number): Promise<void> {
    if (upgrades.length === 0) return;
    // Replicas that lock rows in one order cannot deadlock.
    const rows = upgrades
      .toSorted((a, b) => compareText(a.record.id, b.record.id))
      .map(({ record, inMemory }) => ({
        ...placeColumns({ ...record, inMemory }),
        id: record.id,
        ended_at: record.ended ? instant(record.ended.at) : null,
        saved_at: instant(now),
        content: JSON.stringify(record),
      }));
    await this.db
      .insertInto("upgrades")
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(["id", "in_memory"]).doUpdateSet((row) => ({
          ended_at: row.ref("excluded.ended_at"),
          saved_at: row.ref("excluded.saved_at"),
          content: row.ref("excluded.content"),
        })),
      )
      .execute();
  }

  async savedSince(time: number): Promise<StoredUpgrade[]> {
    const rows = await this.db
      .selectFrom("upgrades")
      .select(["content", "in_memory"])
      .where("saved_at", ">=", instant(time))
      .execute();
    return rows.map(toStored);
  }

  /** The last to end first. */
  async ended({
    since,
    until,
    managementCluster,
    namespace,
    cluster,
  }: Omit<FinishedQuery, "limit">): Promise<StoredUpgrade[]> {
    let query = this.db.selectFrom("upgrades").select(["content", "in_memory"]).where("ended_at", "is not", null);
    if (since) query = query.where("ended_at", ">=", instant(Date.parse(since)));
    if (until) query = query.where("ended_at", "<=", instant(Date.parse(until)));
    if (managementCluster !== undefined) query = query.where("management_cluster", "=", managementCluster);
    if (namespace !== undefined) query = query.where("namespace", "=", namespace);
    if (cluster !== undefined) {
      const { namespace, name } = clusterIdOf("", cluster);
      query = query.where((where) => where.and({ namespace, cluster_name: name }));
    }
    return (await query.orderBy("ended_at", "desc").orderBy("id").execute()).map(toStored);
  }

  /** Oldest first. An episode keeps its finding's leading evidence, which for a drain is what was left on the Node. */
  async blockedDrains(): Promise<(HistoryPlace & BlockedDrain)[]> {
    const rows = await this.db
      .selectFrom("episodes")
      .select(["management_cluster", "in_memory", "namespace", "cluster_name", "opened_at", "content"])
      .where("incident_id", "in", this.db.selectFrom("incidents").select("id").where("rule", "=", drainBlocked.id))
      .orderBy("opened_at")
      .execute();
    return rows.map((row) => ({
      managementCluster: row.management_cluster,
      inMemory: row.in_memory === 1,
      namespace: row.namespace,
      name: row.cluster_name,
      at: Date.parse(row.opened_at),
      by: (JSON.parse(row.content) as Episode["finding"]).message?.detail,
    }));
  }

  /** An open one goes too, if nothing has advanced it: its management cluster may have left the config. */
  async prune(before: number): Promise<void> {
    await this.db.deleteFrom("upgrades").where("saved_at", "<", instant(before)).execute();
  }

  async forgetInMemory(managementCluster: string): Promise<void> {
    await this.db
      .deleteFrom("upgrades")
      .where((where) => where.and({ management_cluster: managementCluster, in_memory: 1 }))
      .execute();
  }
}
