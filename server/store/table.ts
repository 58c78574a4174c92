import { setImmediate as otherWork } from "node:timers/promises";
import { sql } from "kysely";
import type { ClusterId } from "@/lib/api/clusters";
import type { Source } from "@/server/sources/source";
import type { Database, PlaceColumns } from "./schema";

/** Names a source in the database. A dump or the demo has another key than a live management cluster of its name. */
export interface SourceKey {
  managementCluster: string;
  inMemory: boolean;
}

type KeyColumns = Pick<PlaceColumns, "management_cluster" | "in_memory">;

/** The keys of the sources that this process reads. Tables write under these, and leave out the rows of any other. */
export class SourceKeys {
  /** Without `sources`, every name counts as a live management cluster. */
  constructor(private readonly sources?: readonly Pick<Source, "name" | "mode">[]) {}

  get inMemory(): string[] {
    return this.sources?.flatMap(({ name, mode }) => (mode === "live" ? [] : name)) ?? [];
  }

  of(managementCluster: string): SourceKey {
    const inMemory = this.sources?.some(({ name, mode }) => name === managementCluster && mode !== "live") ?? false;
    return { managementCluster, inMemory };
  }

  columnsOf(managementCluster: string): KeyColumns {
    return { management_cluster: managementCluster, in_memory: Number(this.of(managementCluster).inMemory) };
  }

  placeOf({ managementCluster, namespace, name }: ClusterId): PlaceColumns {
    return { ...this.columnsOf(managementCluster), namespace, cluster_name: name };
  }

  readonly has = ({ managementCluster, inMemory }: SourceKey): boolean =>
    this.sources?.some(({ name, mode }) => name === managementCluster && inMemory === (mode !== "live")) ?? !inMemory;

  readonly hasRow = (row: KeyColumns): boolean =>
    this.has({ managementCluster: row.management_cluster, inMemory: row.in_memory === 1 });
}

/** A feature's statements on its rows. Get the instance with `store.table(TheClass)`. */
export class Table {
  constructor(
    protected readonly db: Database,
    protected readonly keys: SourceKeys,
  ) {}
}

/** A column that SQLite must not choose an index by. It has no statistics, unlike PostgreSQL, which ignores the cast. */
export const unindexed = (column: string, type: "text" | "integer") =>
  sql`cast(${sql.ref(column)} as ${sql.raw(type)})`;

/** Ids are written into the statement, because there may be more than it can have parameters. None of them is 0. */
export const listOf = (ids: readonly number[]) => sql.raw<number>(`(${ids.length > 0 ? ids.join() : 0})`);

/** How many rows one statement takes. Building it takes the event loop, which other work needs too. */
export const BATCH = 500;

export async function inBatches<Item>(items: readonly Item[], work: (batch: Item[]) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH) {
    await work(items.slice(start, start + BATCH));
    await otherWork();
  }
}
