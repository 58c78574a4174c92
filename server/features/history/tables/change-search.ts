import { sql, type RawBuilder, type SelectQueryBuilder } from "kysely";
import type { Change } from "@/lib/api/changes";
import type { ClusterId } from "@/lib/api/clusters";
import { compareText } from "@/lib/api/words";
import type { Interval } from "@/lib/history/incidents/intervals";
import type { Observation } from "@/lib/history/observation";
import { days } from "@/lib/kube/time";
import { instant, type Tables } from "@/server/store/schema";
import { Table, unindexed } from "@/server/store/table";
import { asked } from "./asked";
import { capKeyOf } from "./observations";

/** The changes of this cluster, and of these objects that it uses. Without a name, only the latter. */
export interface Concern extends ClusterId {
  used: readonly string[];
}

/** Which changes of one management cluster are wanted. Each field that is set narrows them down. */
export interface ChangeSource {
  managementCluster: string;
  concerning?: Omit<Concern, "managementCluster"> & {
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

type Found = [id: string, at: string, content: Observation];

type Rows = SelectQueryBuilder<Tables, "observations", object>;

/** Matches only the field: JSON escapes the quotes of any text that looks like it. */
const DELETION = '%"operation":"delete"%';

/** PostgreSQL takes no empty list. */
const isIn = (value: RawBuilder<unknown>, list: readonly string[]): RawBuilder<boolean> =>
  list.length > 0 ? sql`${value} in (${sql.join(list)})` : sql`1 = 0`;

/** Filters, counts and pages the changes to specs, which lie among the observations. */
export class ChangeSearch extends Table {
  /** Whole days are counted already, so only the changes before the first and after the last are read. */
  async count(filter: ChangeFilter): Promise<number> {
    const { sources, since, until } = filter;
    const [from, to] = [days(Math.ceil(since / days(1))), days(Math.floor(until / days(1)))];
    if (from >= to || sources.some(({ concerning }) => concerning)) {
      const counted = this.matching(filter).select(({ fn }) => fn.countAll().as("total"));
      return Number((await counted.executeTakeFirstOrThrow()).total);
    }
    const columns = sql`management_cluster, in_memory, namespace, cluster_name, of_provider`;
    const between = (first: number, last: number) => sql`
      select ${columns}, 1 as total from observations where type = 'change' and at between ${instant(first)} and ${instant(last)}`;
    const dayOf = (time: number) => instant(time).slice(0, 10);
    const wholeDays = sql`select ${columns}, total from change_counts where day >= ${dayOf(from)} and day < ${dayOf(to)}`;
    const parts = sql.join([wholeDays, between(since, from - 1), between(to, until)], sql` union all `);
    const { total } = await this.db
      .selectFrom(sql<{ total: number }>`(${parts})`.as("parts"))
      .select(({ fn }) => fn.sum("total").as("total"))
      .where((where) => where.or(sources.map((source) => this.narrowing(source))))
      .executeTakeFirstOrThrow();
    return Number(total);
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

  /** For each concern, the newest changes in its interval. No concern's `used` may be empty. */
  async newestOfEach(concerns: readonly (Concern & Interval)[], limit: number): Promise<Change[][]> {
    if (concerns.length === 0) return [];
    const questions = concerns.map(({ managementCluster, namespace, name, from, to }) => ({
      source: managementCluster,
      source_in_memory: this.keys.columnsOf(managementCluster).in_memory,
      own_namespace: namespace,
      own_name: name,
      since: instant(from),
      until: instant(to),
    }));
    // There may be more of these than a statement can have parameters. Hashes and times need no escaping.
    const lookups = concerns.flatMap(({ managementCluster, used, from, to }, n) => {
      const time = `'${instant(from)}', '${instant(to)}'`;
      return this.capKeysOf(managementCluster, used).map((key) => `(${n}, '${key}', ${time})`);
    });
    // A subquery runs once for each lookup, through an index. For a join, PostgreSQL may read the whole table.
    const newest = (condition: RawBuilder<unknown>) => sql`(
      select string_agg('["' || id || '","' || at || '",' || content || ']', ',') from (
        select id, at, content from observations where ${condition} and at between since and until
        order by at desc, id limit ${limit}
      ) as newest)`;
    const isOwn = sql`management_cluster = source and in_memory = source_in_memory and namespace = own_namespace
      and cluster_name = own_name and ${unindexed("type", "text")} = 'change' and content not like ${DELETION}`;
    const { rows } = await sql<{ n: number; found: string | null }>`
      with used (n, used_key, since, until) as (values ${sql.raw(lookups.join())})
      select n, ${newest(sql`cap_key = used_key`)} as found from used
      union all select n, ${newest(isOwn)} from ${asked(questions)} where own_name <> ''`.execute(this.db);
    const byId = concerns.map(() => new Map<string, Found>());
    for (const { n, found } of rows)
      for (const row of JSON.parse(`[${found ?? ""}]`) as Found[]) byId[n]?.set(row[0], row);
    return byId.map((own) =>
      [...own.values()]
        .sort(([aId, aAt], [bId, bAt]) => compareText(bAt, aAt) || compareText(aId, bId))
        .slice(0, limit)
        .flatMap(([, , { change }]) => change ?? []),
    );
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
    const keys = this.capKeysOf(managementCluster, used);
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

  private capKeysOf(managementCluster: string, objects: readonly string[]): string[] {
    const source = this.keys.of(managementCluster);
    return objects.map((object) => capKeyOf(source, { object, type: "change" }));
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
