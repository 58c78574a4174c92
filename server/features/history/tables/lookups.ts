// One statement in place of one for each of many incidents.
import { sql, type RawBuilder } from "kysely";
import type { Database } from "@/server/store/schema";

/**
 * A table of what is asked for, to join with. Its column `n` numbers the questions. SQLite joins in the order of a cross
 * join, so name this table first.
 */
export function asked(questions: readonly Record<string, string | number>[]): RawBuilder<unknown> {
  const valueOf = (value: string | number) => (typeof value === "number" ? sql.lit(value) : value);
  const rows = questions.map((question, n) => sql`(${sql.join([n, ...Object.values(question)].map(valueOf))})`);
  const names = ["n", ...Object.keys(questions[0] ?? {})].map((name, index) => `column${index + 1} as ${name}`);
  return sql`(select ${sql.raw(names.join(", "))} from (values ${sql.join(rows)}) as questions) as asked`;
}

interface Lookup<Row> {
  /** Selects each row that answers a question, with its `id` and `at`, and the question's `n`. */
  matches: RawBuilder<Row>;
  first: "oldest" | "newest";
  /** For each question. */
  limit: number;
}

/** For each question, its first rows. */
export async function lookUpEach<Row>(
  db: Database,
  questions: readonly unknown[],
  { matches, first, limit }: Lookup<Row>,
): Promise<Row[][]> {
  if (questions.length === 0) return [];
  const order = sql.raw(first === "oldest" ? "at, id" : "at desc, id");
  const { rows } = await sql<Row & { n: number }>`
    select * from (select *, row_number() over (partition by n order by ${order}) as ordinal from (${matches}) as matches) as ranked
    where ordinal <= ${limit} order by n, ordinal`.execute(db);
  const answers = questions.map((): Row[] => []);
  for (const row of rows) answers[row.n]?.push(row);
  return answers;
}
