import { sql, type RawBuilder, type SelectQueryBuilder } from "kysely";
import type { Change } from "@/lib/api/changes";
import type { ClusterId } from "@/lib/api/clusters";
import type { Observation } from "@/lib/history/observation";
import { instant, type Tables } from "@/server/store/schema";
import { Table, unindexed } from "@/server/store/table";
import { capKeyOf } from "./observations";

/** Which changes of one management cluster are wanted. Each field that is set narrows them down. */
export interface ChangeSource {
  managementCluster: string;
  /** Only the changes of this cluster, and of these objects that it uses. Without a name, only the latter. */
  concerning?: Pick<ClusterId, "namespace" | "name"> & {
    used: readonly string[];
    /** Controllers delete a cluster's old templates all the time. By default only those that it still uses count. */
    withDeletions?: boolean;
  };
  /** Only what belongs to the tenants of these namespaces, which a provider never does. */
  homes?: readonly string[];
  namespace?: string;
  /** Only the changes of these clusters, each as namespace/name, or all but those. */
  selection?: { clusters: readonly string[]; isInverted: boolean };
}

export interface ChangeFilter {
  sources: readonly ChangeSource[];
  since: number;
  until: number;
}

type Rows = SelectQueryBuilder<Tables, "observations", object>;

/** Matches only the field: JSON escapes the quotes of any text that looks like it. */
const DELETION = '%"operation":"delete"%';

/** PostgreSQL takes no empty list. */
const isIn = (value: RawBuilder<unknown>, list: readonly string[]): RawBuilder<boolean> =>
  list.length > 0 ? sql`${value} in (${sql.join(list)})` : sql`1 = 0`;

/** Filters, counts and pages the changes to specs, which lie among the observations. */
export class ChangeSearch extends Table {
  async count(filter: ChangeFilter): Promise<number> {
    const counted = this.matching(filter).select(({ fn }) => fn.countAll().as("total"));
    return Number((await counted.executeTakeFirstOrThrow()).total);
  }

  /** Newest first. */
  async find(filter: ChangeFilter, limit?: number, offset = 0): Promise<Change[]> {
    const query = this.matching(filter, limit === undefined ? undefined : offset + limit)
      .select("content")
      .orderBy("at", "desc")
      .orderBy("id");
    const rows = await (limit === undefined ? query : query.limit(limit).offset(offset)).execute();
    return rows.flatMap(({ content }) => (JSON.parse(content) as Observation).change ?? []);
  }

  /** Those that have any observation. It steps through the index from one to the next, and reads no row between. */
  async namespacesIn(managementCluster: string): Promise<string[]> {
    const { in_memory } = this.keys.columnsOf(managementCluster);
    const first = sql`select min(namespace) from observations where management_cluster = ${managementCluster} and in_memory = ${in_memory}`;
    const { rows } = await sql<{ name: string }>`
      with recursive found (name) as (
        ${first} union all select (${first} and namespace > name) from found where name is not null
      ) select name from found where name is not null`.execute(this.db);
    return rows.map(({ name }) => name);
  }

  /** `newest` promises that only so many will be read. */
  private matching({ sources, since, until }: ChangeFilter, newest?: number) {
    const all = this.db.selectFrom("observations");
    const during = all.where((where) => where.between("at", instant(since), instant(until)));
    const lookups = sources.flatMap((source) => this.lookupsOf(source, during.where(this.narrowing(source)), newest));
    if (lookups.length === 0) {
      // The type is a literal, because only then does it select the partial index changes_by_time.
      const changes = during.where("type", "=", sql.lit("change"));
      return changes.where((where) => where.or(sources.map((source) => this.narrowing(source))));
    }
    const ids = lookups.map((lookup) => sql`select id from ${lookup.select("id")} as found`);
    return all.where(sql<boolean>`id in (${sql.join(ids, sql` union all `)})`);
  }

  /** One by the key that caps an object's changes, and one by cluster. */
  private lookupsOf({ managementCluster, concerning }: ChangeSource, query: Rows, newest?: number): Rows[] {
    if (!concerning) return [];
    const { namespace, name, used, withDeletions } = concerning;
    const keys = used.map((object) => capKeyOf(this.keys.of(managementCluster), { object, type: "change" }));
    // With an order and a limit, PostgreSQL would look for these rare rows among all changes, newest first.
    const ofUsed = query.where(isIn(sql`cap_key`, keys));
    const own = query
      .where((where) => where.and(this.keys.placeOf({ managementCluster, namespace, name })))
      .where(unindexed("type", "text"), "=", "change")
      .$if(!withDeletions, (rows) => rows.where("content", "not like", DELETION))
      .$if(newest !== undefined, (rows) =>
        rows
          .orderBy("at", "desc")
          .orderBy("id")
          .limit(newest ?? 0),
      );
    return name ? [ofUsed, own] : [ofUsed];
  }

  private narrowing({ managementCluster, homes, namespace, selection }: ChangeSource): RawBuilder<boolean> {
    const { in_memory } = this.keys.columnsOf(managementCluster);
    const conditions = [
      sql`${unindexed("management_cluster", "text")} = ${managementCluster}`,
      sql`in_memory = ${in_memory}`,
    ];
    if (homes) conditions.push(sql`of_provider = 0`, isIn(sql`namespace`, homes));
    if (namespace !== undefined) conditions.push(sql`namespace = ${namespace}`);
    if (selection) {
      const isListed = isIn(sql`namespace || '/' || cluster_name`, selection.clusters);
      conditions.push(selection.isInverted ? sql`not (${isListed})` : isListed);
    }
    return sql`(${sql.join(conditions, sql` and `)})`;
  }
}
