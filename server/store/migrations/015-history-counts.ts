import { sql, SqliteAdapter, type Kysely, type Migration } from "kysely";

/** A table that says how many rows of another there are for each key. */
interface Counts {
  name: string;
  of: string;
  /** Which rows count. Here and in `key`, `@` stands for the row. */
  where: string;
  /** For each column, its type and its value. */
  key: Record<string, [type: string, value: string]>;
}

const COUNTS: Counts[] = [
  {
    name: "incident_counts",
    of: "incidents",
    where: "@.closed_at is not null and @.place_id is not null",
    key: { rule: ["text", "@.rule"], place_id: ["integer", "@.place_id"], severity: ["text", "@.severity"] },
  },
  {
    name: "change_counts",
    of: "observations",
    where: "@.type = 'change'",
    key: {
      day: ["text", "substr(@.at, 1, 10)"],
      management_cluster: ["text", "@.management_cluster"],
      in_memory: ["integer", "@.in_memory"],
      namespace: ["text", "@.namespace"],
      cluster_name: ["text", "@.cluster_name"],
      of_provider: ["integer", "@.of_provider"],
    },
  },
];

const STEPS = { old: -1, new: 1 };
const EVENTS = { insert: ["new"], delete: ["old"], update: ["old", "new"] } as const;

const columnsOf = ({ key }: Counts): string => Object.keys(key).join(", ");

/** The keys of the rows that count, each with a step up or down. Without `from`, the row is a SQLite trigger's. */
function stepsOf({ key, where }: Counts, row: string, step: number, from = ""): string {
  const values = Object.entries(key).map(([column, [, value]]) => `${value} as ${column}`);
  return `select ${values.join(", ")}, ${step} as step ${from} where ${where}`.replaceAll("@", row);
}

/** The statement that adds steps to the counts. It locks them in one order, so that replicas cannot deadlock. */
function adding(counts: Counts, steps: readonly string[]): string {
  const columns = columnsOf(counts);
  return `insert into ${counts.name} (${columns}, total)
    select ${columns}, sum(step) from (${steps.join(" union all ")}) as steps
    group by ${columns} having sum(step) <> 0 order by ${columns}
    on conflict (${columns}) do update set total = ${counts.name}.total + excluded.total`;
}

/** SQLite runs a trigger for each row. PostgreSQL runs it once, when the statement holds all its other locks. */
function triggersOf(counts: Counts, isSqlite: boolean): string[] {
  return Object.entries(EVENTS).flatMap(([event, rows]) => {
    const name = `${counts.name}_on_${event}`;
    const trigger = `create trigger ${name} after ${event} on ${counts.of}`;
    if (isSqlite) {
      const anyCounts = rows.map((row) => `(${counts.where.replaceAll("@", row)})`).join(" or ");
      const steps = rows.map((row) => stepsOf(counts, row, STEPS[row]));
      return `${trigger} when ${anyCounts} begin ${adding(counts, steps)}; end`;
    }
    const steps = rows.map((row) => stepsOf(counts, `${row}_rows`, STEPS[row], `from ${row}_rows`));
    const tables = rows.map((row) => `${row} table as ${row}_rows`).join(" ");
    return [
      `create function ${name}() returns trigger language plpgsql as $$ begin ${adding(counts, steps)}; return null; end $$`,
      `${trigger} referencing ${tables} for each statement execute function ${name}()`,
    ];
  });
}

/** Triggers keep the counts, so they also hold for what an earlier release writes during a rolling upgrade. */
function statementsOf(counts: Counts, isSqlite: boolean): string[] {
  const columns = Object.entries(counts.key).map(([column, [type]]) => `${column} ${type} not null`);
  return [
    `create table ${counts.name} (${columns.join(", ")}, total integer not null, primary key (${columnsOf(counts)}))
      ${isSqlite ? "without rowid" : ""}`,
    // A trigger locks out other writers until the migration ends, so the first count misses no row.
    ...triggersOf(counts, isSqlite),
    adding(counts, [stepsOf(counts, counts.of, 1, `from ${counts.of}`)]),
  ];
}

const FOR_REPORTS = [
  "alter table incidents add column ending text",
  `update incidents set ending = (select min(ending) from episodes where incident_id = incidents.id)
    where place_id is not null`,
  `create index incidents_to_report
    on incidents (closed_at, id, opened_at, place_id, rule, ending, began_at, stuck_at, severity) where severity <> 'info'`,
];

/** These indexes let a timeline skip changes without reading them, and an incident find its object's silence. */
const FOR_LOOKUPS = [
  "drop index observations_by_cluster",
  "create index observations_by_cluster on observations (management_cluster, in_memory, namespace, cluster_name, at, type)",
  "create index actions_by_object on actions (object, at)",
];

/** A row for many clusters has "*" for a name, and a finding may have several of those open. */
const FOR_ROSTERS = [
  "drop index episodes_open",
  `create unique index episodes_open on episodes (finding_id, management_cluster, in_memory, namespace, cluster_name)
    where closed_at is null and cluster_name <> '*'`,
];

/** Lets lists count, and reports sum, without reading every row. */
export const historyCounts: Migration = {
  async up(db: Kysely<unknown>) {
    const isSqlite = db.getExecutor().adapter instanceof SqliteAdapter;
    const forCounts = COUNTS.flatMap((counts) => statementsOf(counts, isSqlite));
    for (const statement of [...FOR_ROSTERS, ...FOR_REPORTS, ...FOR_LOOKUPS, ...forCounts])
      await sql.raw(statement).execute(db);
  },
};
