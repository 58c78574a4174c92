import type { TimelineQuery } from "@/lib/api/timeline";
import type { TimelineType } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { idOf, type Observation } from "@/lib/history/observation";
import { placeColumns, type HistoryPlace } from "./history-place";
import { instant, type Database } from "./tables";

export interface PlacedObservation extends Observation {
  place: HistoryPlace;
}

/** Matches only the field: JSON escapes the quotes of any text that looks like it. */
const ROUTINE_CONTENT = '%"routine":true%';

/** A condition that flaps would otherwise fill the disk long before its retention ends. */
export const MOST_PER_OBJECT = 500;

/** Each type counts by itself, and so do routine changes, so that noise pushes out nothing but its own kind. */
export const capKeyOf = (
  { managementCluster, inMemory }: Pick<HistoryPlace, "managementCluster" | "inMemory">,
  { object, type, routine }: Pick<Observation, "object" | "type" | "routine">,
): string => idOf(managementCluster, inMemory, object, type, routine);

/** Changes to specs and conditions, Machines and Warning events. Every replica writes the same rows, and one of each stays. */
export class Observations {
  constructor(private readonly db: Database) {}

  /** An Event that recurs moves up. Anything else stays as it was first seen. */
  async add(observations: readonly PlacedObservation[]): Promise<void> {
    const rows = observations
      .toSorted((a, b) => a.at - b.at)
      .map(({ place, ...seen }) => ({
        ...placeColumns(place),
        id: idOf(place.managementCluster, place.inMemory, seen.id),
        at: instant(seen.at),
        type: seen.type,
        content: JSON.stringify(seen),
        cap_key: capKeyOf(place, seen),
      }));
    if (rows.length === 0) return;
    // PostgreSQL refuses to meet one row twice in a statement.
    const distinct = new Map<string, (typeof rows)[number]>();
    for (const row of rows) if (row.type === "event" || !distinct.has(row.id)) distinct.set(row.id, row);
    await this.db
      .insertInto("observations")
      // Replicas that lock rows in one order cannot deadlock.
      .values([...distinct.values()].sort((a, b) => compareText(a.id, b.id)))
      .onConflict((conflict) =>
        conflict
          .column("id")
          .doUpdateSet((row) => ({ at: row.ref("excluded.at"), content: row.ref("excluded.content") }))
          .where("observations.type", "=", "event")
          .whereRef("observations.at", "<", "excluded.at"),
      )
      .execute();
    await this.cap([...new Set(rows.map(({ cap_key }) => cap_key))]);
  }

  /** Drops the oldest rows of each key that has too many. */
  private async cap(keys: string[]): Promise<void> {
    const overfull = await this.db
      .selectFrom("observations")
      .select(({ fn }) => ["cap_key", fn.countAll().as("total")])
      .where("cap_key", "in", keys)
      .groupBy("cap_key")
      .having(({ fn }) => fn.countAll(), ">", MOST_PER_OBJECT)
      .execute();
    for (const { cap_key, total } of overfull) {
      const oldest = this.db
        .selectFrom("observations")
        .select("id")
        .where("cap_key", "=", cap_key)
        .orderBy("at", "desc")
        .orderBy("id")
        .limit(Number(total))
        .offset(MOST_PER_OBJECT);
      await this.db.deleteFrom("observations").where("id", "in", oldest).execute();
    }
  }

  /** Routine rows are left out here, so that however many there are, they use up none of the limit. */
  async newest(
    place: HistoryPlace,
    upTo: number,
    limit: number,
    type?: TimelineType,
    routine?: TimelineQuery["routine"],
  ): Promise<Observation[]> {
    const rows = await this.db
      .selectFrom("observations")
      .select("content")
      .where((where) => where.and({ ...placeColumns(place), ...(type && { type }) }))
      .where("at", "<=", instant(upTo))
      .$if(routine === "hide", (query) => query.where("content", "not like", ROUTINE_CONTENT))
      .orderBy("at", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ content }) => JSON.parse(content) as Observation);
  }

  /** Deletes at most `limit`, and says how many. */
  async prune(before: number, limit: number): Promise<number> {
    const old = this.db.selectFrom("observations").select("id").where("at", "<", instant(before)).limit(limit);
    const { numDeletedRows } = await this.db
      .deleteFrom("observations")
      .where("id", "in", old)
      .executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }

  async forgetInMemory(managementCluster: string): Promise<void> {
    await this.db
      .deleteFrom("observations")
      .where((where) => where.and({ management_cluster: managementCluster, in_memory: 1 }))
      .execute();
  }
}
