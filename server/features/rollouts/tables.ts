import { clusterIdOf, onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { FinishedQuery } from "@/lib/api/rollouts";
import { compareText } from "@/lib/api/words";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import type { BlockedDrain, UpgradeRecord } from "@/lib/upgrades/record";
import { Episodes } from "@/server/features/history/tables/episodes";
import { instant, type Tables } from "@/server/store/schema";
import { Table } from "@/server/store/table";

/**
 * Upgrades, under way and ended. Replicas derive the same record and id from the same objects, so whichever writes
 * last is right. If that one was behind, the others read its record back, and advance it again.
 */
export class UpgradeTable extends Table {
  async save(upgrades: readonly UpgradeRecord[], now: number): Promise<void> {
    if (upgrades.length === 0) return;
    // Replicas that lock rows in one order cannot deadlock.
    const rows = upgrades
      .toSorted((a, b) => compareText(a.id, b.id))
      .map((record) => ({
        ...this.keys.placeOf(record),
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

  async savedSince(time: number): Promise<UpgradeRecord[]> {
    const rows = await this.db.selectFrom("upgrades").selectAll().where("saved_at", ">=", instant(time)).execute();
    return this.recordsIn(rows);
  }

  /** The last to end first. */
  async ended({
    since,
    until,
    managementCluster,
    namespace,
    cluster,
  }: Omit<FinishedQuery, "limit">): Promise<UpgradeRecord[]> {
    let query = this.db.selectFrom("upgrades").selectAll().where("ended_at", "is not", null);
    if (since) query = query.where("ended_at", ">=", instant(Date.parse(since)));
    if (until) query = query.where("ended_at", "<=", instant(Date.parse(until)));
    if (managementCluster !== undefined) query = query.where("management_cluster", "=", managementCluster);
    if (namespace !== undefined) query = query.where("namespace", "=", namespace);
    if (cluster !== undefined) {
      const { namespace, name } = clusterIdOf("", cluster);
      query = query.where((where) => where.and({ namespace, cluster_name: name }));
    }
    return this.recordsIn(await query.orderBy("ended_at", "desc").orderBy("id").execute());
  }

  /** Oldest first. An episode keeps its finding's leading evidence, which for a drain is what was left on the Node. */
  async blockedDrains(): Promise<(ClusterId & BlockedDrain)[]> {
    const episodes = await new Episodes(this.db, this.keys).ofRule(drainBlocked.id);
    return episodes.map((it) => ({ ...onlyClusterId(it), at: it.openedAt, by: it.finding.message?.detail }));
  }

  /** Deletes old upgrades. An open one goes too, if nothing has advanced it: its management cluster may have left the config. */
  async prune(before: number): Promise<void> {
    await this.db.deleteFrom("upgrades").where("saved_at", "<", instant(before)).execute();
  }

  private recordsIn(rows: readonly Tables["upgrades"][]): UpgradeRecord[] {
    return rows.filter(this.keys.hasRow).map(({ content }) => JSON.parse(content) as UpgradeRecord);
  }
}
