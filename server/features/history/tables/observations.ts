import type { Change, TimelineQuery } from "@/lib/api/changes";
import type { ClusterId } from "@/lib/api/clusters";
import type { TimelineType } from "@/lib/api/vocabulary";
import { compareText } from "@/lib/api/words";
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
const capKeyOf = (
  { managementCluster, inMemory }: SourceKey,
  { object, type, routine }: Pick<Observation, "object" | "type" | "routine">,
): string => idOf(managementCluster, inMemory, object, type, routine);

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
      .where("at", "<=", instant(upTo))
      .$if(routine === "hide", (query) => query.where("content", "not like", ROUTINE_CONTENT))
      .orderBy("at", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ content }) => JSON.parse(content) as Observation);
  }
}

export interface ChangeWindow {
  since: number;
  until: number;
  limit: number;
}

const toChanges = (rows: { content: string }[]): Change[] =>
  rows.flatMap(({ content }) => (JSON.parse(content) as Observation).change ?? []);

/** Reads the changes to specs among the observations, newest first. Each way in has an index. */
export class ChangeSearch extends Table {
  async ofCluster(place: ClusterId, window: ChangeWindow): Promise<Change[]> {
    const query = this.newest(window).where((where) => where.and({ ...this.keys.placeOf(place), type: "change" }));
    return toChanges(await query.execute());
  }

  /** The key that caps an object's changes also finds them. */
  async ofObjects(managementCluster: string, objects: readonly string[], window: ChangeWindow): Promise<Change[]> {
    if (objects.length === 0) return [];
    const keys = objects.map((object) => capKeyOf(this.keys.of(managementCluster), { object, type: "change" }));
    return toChanges(await this.newest(window).where("cap_key", "in", keys).execute());
  }

  /** The limit counts only the namespaces that pass, so that one tenant's changes cannot crowd out another's. */
  async ofNamespaces(
    managementCluster: string,
    passes: (namespace: string) => boolean,
    window: ChangeWindow,
  ): Promise<Change[]> {
    const columns = { type: "change" as const, ...this.keys.columnsOf(managementCluster) };
    const all = await this.during(window)
      .where((where) => where.and(columns))
      .select("namespace")
      .distinct()
      .execute();
    const namespaces = all.map(({ namespace }) => namespace).filter(passes);
    if (namespaces.length === 0) return [];
    const query = this.newest(window).where((where) => where.and(columns));
    return toChanges(
      await (namespaces.length < all.length ? query.where("namespace", "in", namespaces) : query).execute(),
    );
  }

  private during({ since, until }: ChangeWindow) {
    return this.db.selectFrom("observations").where((where) => where.between("at", instant(since), instant(until)));
  }

  private newest(window: ChangeWindow) {
    return this.during(window).select("content").orderBy("at", "desc").orderBy("id").limit(window.limit);
  }
}
