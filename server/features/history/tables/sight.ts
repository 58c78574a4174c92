import { sql, type RawBuilder } from "kysely";
import { listOf, unindexed } from "@/server/store/table";
import type { Place, StoredPlaces } from "./places";

/** Some of the stored places, as one caller sees them. A roster is in sight if any of its members is. */
export class Sight {
  /** The ids of the places and rosters in sight. */
  private readonly ids: readonly number[];

  constructor(
    private readonly stored: StoredPlaces,
    private readonly places: ReadonlyMap<number, Place>,
  ) {
    const isInSight = (id: number) => places.has(id);
    this.ids = stored.ids.filter((id) => isInSight(id) || stored.rosters.get(id)?.some(isInSight));
  }

  get size(): number {
    return this.ids.length;
  }

  get hasAll(): boolean {
    return this.size === this.stored.ids.length;
  }

  /** Up to a tenth of all places, looking up each is quicker than one pass through an index in the wanted order. */
  get hasFew(): boolean {
    return this.places.size <= (this.stored.ids.length - this.stored.rosters.size) / 10;
  }

  narrowedTo(isWanted: (place: Place) => boolean): Sight {
    return new Sight(this.stored, new Map([...this.places].filter(([, place]) => isWanted(place))));
  }

  /** The places in sight that a `place_id` stands for. */
  placesOf(id: number): Place[] {
    const members = this.stored.rosters.get(id) ?? [id];
    return members.map((member) => this.places.get(member)).filter((place) => place !== undefined);
  }

  /**
   * The condition that a column names a place in sight. A place that was stored later never passes.
   * With `lookUp`, the database may use the column's index.
   */
  holds(column: string, lookUp = false): RawBuilder<boolean> {
    const all = this.stored.ids;
    const id = lookUp ? sql.ref(column) : unindexed(column, "integer");
    if (this.size <= all.length / 2) return sql`${id} in ${listOf(this.ids)}`;
    const listed = new Set(this.ids);
    const others = all.filter((other) => !listed.has(other));
    // PostgreSQL expects a long `not in` to pass no row, and would then sort them all.
    return sql`(${id} <= ${sql.lit(all.at(-1))} and (${id} in ${listOf(others)}) is not true)`;
  }
}
