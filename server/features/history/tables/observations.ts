import type { TimelineQuery } from "@/lib/api/changes";
import type { ClusterId } from "@/lib/api/clusters";
import type { TimelineType } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
import { homeOf, SHARED } from "@/lib/capi/names";
import { idOf, type Observation } from "@/lib/history/observation";
import { instant } from "@/server/store/schema";
import { Table, type SourceKey } from "@/server/store/table";

export interface PlacedObservation extends Observation {
  place: ClusterId;
}

/** Matches only the field: JSON escapes the quotes of any text that looks like it. */
const ROUTINE_CONTENT = '%"routine":true%';

/** A condition that flaps would otherwise fill the disk long before its retention ends. */
export const MOST_PER_OBJECT = 500;

/** Each type counts by itself, and so do routine changes, so that noise pushes out nothing but its own kind. */
export const capKeyOf = (
  { managementCluster, inMemory }: SourceKey,
  { object, type, routine }: Pick<Observation, "object" | "type" | "routine">,
): string => idOf(managementCluster, inMemory, object, type, routine);

/** Changes to a spec count by their fields, so that an autoscaler never pushes out a change of version. */
const capGroupOf = ({ change }: Observation): string =>
  change ? idOf(...change.fields.map(({ field }) => field)) : "";

/** Changes to specs and conditions, Machines and Warning events. Every replica writes the same rows, and one of each stays. */
export class Observations extends Table {
  /** An Event that recurs moves up. Anything else stays as it was first seen. */
  async add(observations: readonly PlacedObservation[]): Promise<void> {
    const rows = observations
      .toSorted((a, b) => a.at - b.at)
      .map(({ place, ...seen }) => ({
        ...this.keys.placeOf(place),
        id: idOf(place.managementCluster, this.keys.of(place.managementCluster).inMemory, seen.id),
        at: instant(seen.at),
        type: seen.type,
        content: JSON.stringify(seen),
        cap_key: capKeyOf(this.keys.of(place.managementCluster), seen),
        cap_group: capGroupOf(seen),
        of_provider: Number(seen.type === "change" && homeOf(seen.object) === SHARED),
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

  /** Drops the oldest rows of each key and group that has too many. */
  private async cap(keys: string[]): Promise<void> {
    const overfull = await this.db
      .selectFrom("observations")
      .select(({ fn }) => ["cap_key", "cap_group", fn.countAll().as("total")])
      .where("cap_key", "in", keys)
      .groupBy(["cap_key", "cap_group"])
      .having(({ fn }) => fn.countAll(), ">", MOST_PER_OBJECT)
      .execute();
    for (const { cap_key, cap_group, total } of overfull) {
      const oldest = this.db
        .selectFrom("observations")
        .select("id")
        .where((where) => where.and({ cap_key, cap_group }))
        .orderBy("at", "desc")
        .orderBy("id")
        .limit(Number(total))
        .offset(MOST_PER_OBJECT);
      await this.db.deleteFrom("observations").where("id", "in", oldest).execute();
    }
  }

  /** Without changes to specs. Routine rows are left out here, so that however many there are, they use up none of the limit. */
  async newest(
    place: ClusterId,
    upTo: number,
    limit: number,
    type?: TimelineType,
    routine?: TimelineQuery["routine"],
  ): Promise<Observation[]> {
    const rows = await this.db
      .selectFrom("observations")
      .select("content")
      .where((where) => where.and({ ...this.keys.placeOf(place), ...(type && { type }) }))
      .where("type", "<>", "change")
      .where("at", "<=", instant(upTo))
      .$if(routine === "hide", (query) => query.where("content", "not like", ROUTINE_CONTENT))
      .orderBy("at", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ content }) => JSON.parse(content) as Observation);
  }
}
