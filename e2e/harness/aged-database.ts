// Ninety days of an autoscaled fleet's history, written with bulk SQL.
import { join } from "node:path";
import { Kysely, PostgresDialect, sql, SqliteDialect } from "kysely";
import Sqlite from "libsql";
import pg from "pg";
import type { ClusterId } from "@/lib/api/clusters";
import { buildCluster } from "@/lib/demo/cluster";
import { label } from "@/lib/demo/draft";
import { buildProvider } from "@/lib/demo/provider";
import { idOf, observationOfChange } from "@/lib/history/observation";
import { days, hours, minutes, timestamp } from "@/lib/kube/time";
import { RULES } from "@/lib/rules";
import { objectsOf } from "@/lib/testing/diagnose";
import { MANY } from "@/server/features/history/tables/episode-rows";
import { capKeyOf } from "@/server/features/history/tables/observations";
import { causeOf } from "@/server/features/history/tables/places";
import { Fleet } from "@/server/fleet/fleet";
import { MemorySource } from "@/server/sources/memory-source";
import { instant, type Database, type Tables } from "@/server/store/schema";
import type { StoreSettings } from "@/server/store/store";
import { inBatches, SourceKeys } from "@/server/store/table";

export const SITE = "live";
const AGE = days(90);
const NAMESPACES = 20;
const RULES_SEEN = 20;
/** One incident in this many is an outage of the management cluster, which holds up every cluster. */
const OUTAGE_EVERY = 2300;
/** One in this many holds up five clusters. */
const SHARED_EVERY = 50;
const STILL_OPEN = 20;

export const agedCluster = (index: number): ClusterId => ({
  managementCluster: SITE,
  namespace: `team-${index % NAMESPACES}`,
  name: `edge-${index}`,
});

const labelsOf = (index: number) => ({ team: `team-${index % NAMESPACES}`, env: index % 3 === 0 ? "dev" : "prod" });

/** The clusters as they are now, under the key of a live management cluster. */
export async function agedFleet(clusters: number): Promise<Fleet> {
  const drafts = Array.from({ length: clusters }, (_, index) => {
    const { namespace, name } = agedCluster(index);
    const draft = buildCluster({ namespace, name, site: SITE, now: Date.now() });
    for (const [key, value] of Object.entries(labelsOf(index))) label(draft.cluster, key, value);
    return draft;
  });
  const objects = objectsOf(...drafts, buildProvider("cluster-api", { now: Date.now() }));
  const fleet = new Fleet([Object.assign(new MemorySource({ name: SITE, mode: "dump", objects }), { mode: "live" })]);
  fleet.start();
  await fleet.whenReady();
  return fleet;
}

/** JSON in which each "@name@" is the value of that column. */
const template = (value: object) => sql.raw(`'${JSON.stringify(value).replace(/@(\w+)@/g, "' || $1 || '")}'`);

/** As long as a UUID, and as scattered. */
const scattered = (number: string) =>
  sql.raw(`cast((${number}) * 48271 % 2147483647 + 1000000000 as text) || '-0000-4000-8000-0000000000'`);

const numbers = (from: number, to: number) =>
  sql.raw(`with recursive numbers (n) as (
    select cast(${from} as bigint) union all select n + 1 from numbers where n + 1 < ${to})`);

const MESSAGE = "Drain not completed yet: cannot evict pod as it would violate the disruption budget of ledger-db. ";

/** Fills a database that Refloat has created. It has a connection of its own, which may take as long as it needs. */
export class AgedDatabase {
  private readonly db: Database;
  private readonly isPostgres: boolean;
  private readonly keys = new SourceKeys();
  private readonly now = Date.now();
  private incidents = 0;

  constructor(
    { databaseUrl, dataDir = "" }: StoreSettings,
    private readonly clusters: number,
  ) {
    this.isPostgres = databaseUrl !== undefined;
    const dialect = databaseUrl
      ? new PostgresDialect({ pool: new pg.Pool({ connectionString: databaseUrl }) })
      : new SqliteDialect({ database: new Sqlite(join(dataDir, "refloat.db")) });
    this.db = new Kysely<Tables>({ dialect });
  }

  close(): Promise<void> {
    return this.db.destroy();
  }

  /** Call it first. */
  async addFleet(changesEach: number): Promise<void> {
    const { clusters } = this;
    if (!this.isPostgres) await sql`pragma cache_size = -500000`.execute(this.db);
    const key = this.keys.of(SITE);
    const all = Array.from({ length: clusters }, (_, index) => ({ ...agedCluster(index), index }));
    await sql`create table aged_clusters (
      position integer primary key, namespace text, name text, labels text, object text, cap_key text)`.execute(
      this.db,
    );
    await inBatches(all, async (batch) => {
      const rows = batch.map(({ index, namespace, name }) => {
        const object = `MachineDeployment/${namespace}/${name}-workers`;
        const texts = [
          namespace,
          name,
          JSON.stringify(labelsOf(index)),
          object,
          capKeyOf(key, { object, type: "change" }),
        ];
        return sql`(${sql.lit(index)}, ${sql.join(texts)})`;
      });
      await sql`insert into aged_clusters values ${sql.join(rows)}`.execute(this.db);
      const places = batch.flatMap(({ index, namespace, name }) =>
        [`Cluster/${namespace}/${name}`, `ManagementCluster//${SITE}`].map((object, isOutage) => {
          const cause = causeOf({ managementCluster: SITE, object });
          const place = { ...key, namespace, name, labels: labelsOf(index), cause };
          return { id: 2 * index + 1 + isOutage, digest: idOf(place), content: JSON.stringify(place) };
        }),
      );
      await this.db.insertInto("places").values(places).execute();
    });
    const span = { started_at: instant(this.now - AGE), ended_at: instant(this.now) };
    await this.db
      .insertInto("watch_spans")
      .values({ id: "aged", ...this.keys.columnsOf(SITE), ...span })
      .execute();

    const content = observationOfChange({
      ...{ id: "@id@", at: timestamp(0), managementCluster: SITE, object: "@object@", cluster: "@namespace@/@name@" },
      ...{
        operation: "update",
        manager: "cluster-autoscaler",
        fields: [{ field: "spec.replicas", from: "7", to: "8" }],
      },
    });
    // Each cluster is scaled once an hour, and has kept its latest changes.
    const total = clusters * changesEach;
    const at = this.ago(`(${total} - n) * ${hours(1)} / ${clusters}`);
    await sql`
      ${numbers(0, total)}
      insert into observations (id, management_cluster, in_memory, namespace, cluster_name, at, type, cap_key, cap_group, content)
      select id, ${SITE}, 0, namespace, name, at, 'change', cap_key, ${idOf("spec.replicas")},
        ${template({ ...content, change: { ...content.change, at: "@at@" } })}
      from (select n, ${scattered("n")} as id, ${at} as at from numbers) as made
      cross join aged_clusters where position = n % ${sql.lit(clusters)}`.execute(this.db);
  }

  /** Adds incidents over the whole time until there are this many, and an audit record for every tenth. */
  async growTo(total: number): Promise<void> {
    const [from, clusters] = [this.incidents, sql.lit(this.clusters)];
    this.incidents = total;
    const age = `(n - ${from} + 1) * ${AGE} / ${total - from}`;
    const lasted = `(10 + n * 37 % 240) * ${minutes(1)}`;
    const closing = this.ago(`case when ${age} > ${lasted} then ${age} - ${lasted} else 0 end`);
    const rules = RULES.filter(({ id }) => id !== "unreadable").slice(0, RULES_SEEN);
    const ruleCases = sql.raw(rules.map(({ id }, index) => `when ${index} then '${id}'`).join(" "));
    const isOutage = sql.raw(`n % ${OUTAGE_EVERY} = ${OUTAGE_EVERY - 1}`);
    // The ids of the rosters follow those of the clusters' places.
    const rosterId = sql.raw(`${2 * this.clusters + 1} + n / ${OUTAGE_EVERY}`);
    await sql`
      create table aged_incidents as ${numbers(from, total)}
      select n, ${scattered("n")} as id, position, namespace, name, ${this.ago(age)} as opened_at,
        case when n >= ${sql.lit(STILL_OPEN)} then ${closing} end as closed_at,
        case when ${isOutage} then 'outage' else 'finding-' || n % (${clusters} * 20) end as finding_id,
        case when ${isOutage} then 'unreadable' else case (n / 7) % ${sql.lit(RULES_SEEN)} ${ruleCases} end end as rule,
        case when ${isOutage} then 'ManagementCluster//${sql.raw(SITE)}' else object end as object,
        case n % 11 when 0 then 'critical' when 1 then 'info' else 'warning' end as severity,
        case when ${isOutage} then ${rosterId} when n % ${sql.lit(SHARED_EVERY)} <> 7 then 2 * position + 1 end as place_id
      from numbers cross join aged_clusters where position = n % ${clusters}`.execute(this.db);

    const members = Array.from({ length: this.clusters }, (_, index) => 2 * index + 2);
    await sql`
      insert into places (id, digest, content)
      select place_id, id, ${JSON.stringify({ members })} from aged_incidents where rule = 'unreadable'`.execute(
      this.db,
    );

    const wording = { severity: "@severity@", object: "@object@", summary: "A disruption budget blocks a drain" };
    const about = { id: "@finding_id@", rule: "@rule@", since: "@opened_at@", ...wording };
    const evidence = { managementCluster: SITE, object: "@object@", detail: MESSAGE.repeat(2) };
    const finding = { ...about, managementCluster: SITE, evidence: [evidence], advice: MESSAGE.repeat(2) };
    await sql`
      insert into incidents (
        id, rule, severity, management_cluster, object, began_at, stuck_at, finding_id, opened_at, closed_at,
        place_id, ending, content)
      select id, rule, severity, ${SITE}, object, opened_at, case when rule <> 'unreadable' then opened_at end, finding_id,
        opened_at, closed_at, place_id, case when place_id is not null and closed_at is not null then 'cleared' end,
        ${template({ finding, changes: [] })}
      from aged_incidents`.execute(this.db);
    await sql`
      insert into episodes (id, incident_id, finding_id, management_cluster, in_memory, namespace, cluster_name, labels,
        opened_at, closed_at, ending, state_after, place_id, content)
      select id || '-' || held.position, id, finding_id, ${SITE}, 0,
        case rule when 'unreadable' then ${MANY.namespace} else held.namespace end,
        case rule when 'unreadable' then ${MANY.name} else held.name end,
        case when rule <> 'unreadable' then labels end, opened_at, closed_at,
        case when closed_at is not null then 'cleared' end, case when closed_at is not null then 'healthy' end,
        coalesce(place_id, 2 * held.position + 1), ${template({ ...about, message: evidence })}
      from (
        select incident.*, (incident.position + steps.position * ${sql.lit(NAMESPACES)}) % ${clusters} as target
        from aged_incidents as incident cross join (select position from aged_clusters) as steps
        where steps.position < 5 and place_id is null
        union all select *, position from aged_incidents where place_id is not null
      ) as pairs
      cross join (select position, namespace, name, labels from aged_clusters) as held where held.position = target`.execute(
      this.db,
    );
    await sql`
      insert into actions (
        id, at, actor, reason, remedy, management_cluster, object, home, cluster, in_memory, result, detail, search_text, content)
      select id, opened_at, 'ana', 'Ticket 42', case when n % 100 = 0 then 'silence' else 'pause' end, ${SITE}, object, namespace,
        namespace || '/' || name, 0, 'written', 'Done', lower(object), ${template({ guards: [], acknowledged: [], steps: [] })}
      from aged_incidents where n % 10 = 0`.execute(this.db);
    await sql`drop table aged_incidents`.execute(this.db);
    // What each database does by itself over time.
    await sql.raw(this.isPostgres ? "vacuum analyze" : "pragma wal_checkpoint(truncate)").execute(this.db);
  }

  private ago(milliseconds: string) {
    const time = `(${this.now} - (${milliseconds})) / 1000.0`;
    return sql.raw(
      this.isPostgres
        ? `to_char(to_timestamp(${time}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`
        : `strftime('%Y-%m-%dT%H:%M:%fZ', ${time}, 'unixepoch')`,
    );
  }
}
