import { sql, type RawBuilder } from "kysely";

/**
 * An inline table with a row of parameters for each question, so that one statement can answer for many incidents.
 * Its column `n` numbers the rows. Name this table first in a cross join, because SQLite joins in that order.
 */
export function asked(questions: readonly Record<string, string | number>[]): RawBuilder<unknown> {
  const valueOf = (value: string | number) => (typeof value === "number" ? sql.lit(value) : value);
  const rows = questions.map((question, n) => sql`(${sql.join([n, ...Object.values(question)].map(valueOf))})`);
  const names = ["n", ...Object.keys(questions[0] ?? {})].map((name, index) => `column${index + 1} as ${name}`);
  return sql`(select ${sql.raw(names.join(", "))} from (values ${sql.join(rows)}) as questions) as asked`;
}
