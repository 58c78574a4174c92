import { randomUUID } from "node:crypto";
import type { Ending, Episode } from "@/lib/history/episode";
import { placeColumns, type HistoryPlace } from "./history-place";
import { instant, type Database, type Tables } from "./tables";

export type PlacedEpisode = Episode & HistoryPlace;

function toEpisode(row: Tables["episodes"]): PlacedEpisode {
  const { management_cluster: managementCluster, namespace, cluster_name: name, closed_at, ending } = row;
  return {
    managementCluster,
    namespace,
    name,
    inMemory: row.in_memory === 1,
    finding: JSON.parse(row.content) as Episode["finding"],
    openedAt: Date.parse(row.opened_at),
    closed: closed_at && ending ? { at: Date.parse(closed_at), ending } : undefined,
  };
}

/** The history of findings. An index allows one open episode for a finding and a cluster, whoever writes first. */
export class Episodes {
  constructor(private readonly db: Database) {}

  async stillOpen(): Promise<PlacedEpisode[]> {
    return (await this.db.selectFrom("episodes").selectAll().where("closed_at", "is", null).execute()).map(toEpisode);
  }

  async open(episodes: readonly PlacedEpisode[]): Promise<void> {
    if (episodes.length === 0) return;
    const rows = episodes.map((episode) => ({
      ...placeColumns(episode),
      id: randomUUID(),
      finding_id: episode.finding.id,
      content: JSON.stringify(episode.finding),
      opened_at: instant(episode.openedAt),
    }));
    await this.db
      .insertInto("episodes")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /**
   * Changes what an open episode keeps of its finding, and returns what is then stored. The write holds only if the
   * row is still as it was read, so of several replicas that see one change, one stores it.
   */
  async update(
    episode: PlacedEpisode,
    change: (stored: Episode["finding"]) => Episode["finding"],
  ): Promise<Episode["finding"] | undefined> {
    for (;;) {
      const row = await this.db
        .selectFrom("episodes")
        .selectAll()
        .where((where) => where.and({ ...placeColumns(episode), finding_id: episode.finding.id }))
        .where("closed_at", "is", null)
        .executeTakeFirst();
      if (!row) return undefined;
      const stored = toEpisode(row).finding;
      const changed = change(stored);
      if (changed === stored) return stored;
      const { numUpdatedRows } = await this.db
        .updateTable("episodes")
        .set({ content: JSON.stringify(changed) })
        .where((where) => where.and({ id: row.id, content: row.content }))
        .where("closed_at", "is", null)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows > 0) return changed;
    }
  }

  async close(closings: readonly { episode: PlacedEpisode; at: number; ending: Ending }[]): Promise<void> {
    await this.db.transaction().execute(async (transaction) => {
      for (const { episode, at, ending } of closings) {
        await transaction
          .updateTable("episodes")
          .set({ closed_at: instant(at), ending })
          .where((where) => where.and({ ...placeColumns(episode), finding_id: episode.finding.id }))
          .where("closed_at", "is", null)
          .execute();
      }
    });
  }

  /** Those still open come first, then those that closed last. */
  async newest(place: HistoryPlace, upTo: number, limit: number): Promise<Episode[]> {
    const rows = await this.db
      .selectFrom("episodes")
      .selectAll()
      .where((where) => where.and(placeColumns(place)))
      .where("opened_at", "<=", instant(upTo))
      .orderBy("closed_at", (order) => order.desc().nullsFirst())
      .limit(limit)
      .execute();
    return rows.map(toEpisode);
  }

  /** Deletes at most `limit`, and says how many. An open one stays, however old. */
  async prune(before: number, limit: number): Promise<number> {
    const old = this.db.selectFrom("episodes").select("id").where("closed_at", "<", instant(before)).limit(limit);
    const { numDeletedRows } = await this.db.deleteFrom("episodes").where("id", "in", old).executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }

  async forgetInMemory(managementCluster: string): Promise<void> {
    await this.db
      .deleteFrom("episodes")
      .where((where) => where.and({ management_cluster: managementCluster, in_memory: 1 }))
      .execute();
  }
}
