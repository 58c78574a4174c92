import type { Paging } from "@/lib/api/filters";
import { refusal } from "@/lib/api/problem";

/** Whether a row has the filter's value in each of these fields. A field that the filter leaves out matches any. */
export const matches = <Field extends string>(
  row: Partial<Record<NoInfer<Field>, unknown>>,
  filter: Partial<Record<NoInfer<Field>, unknown>>,
  ...fields: Field[]
): boolean => fields.every((field) => filter[field] === undefined || filter[field] === row[field]);

/** How many rows have each of these values in a field. Every value is listed, also one that no row has. */
export function countBy<Field extends string, Value extends string>(
  rows: readonly Record<Field, NoInfer<Value>>[],
  field: Field,
  values: readonly Value[],
): Record<Value, number> {
  const counts = Object.fromEntries(values.map((value) => [value, 0])) as Record<Value, number>;
  for (const row of rows) counts[row[field]]++;
  return counts;
}

/** A cursor is an offset as text, so a list that changes between two pages may repeat or skip a row. */
export function offsetOf(cursor = "0"): number {
  if (!/^\d{1,9}$/.test(cursor)) throw refusal(400, "Bad request", "cursor: use the nextCursor of the page before");
  return Number(cursor);
}

export function page<Row>(rows: readonly Row[], { limit = Infinity, cursor, offset }: Paging) {
  const total = rows.length;
  // A list may shrink under an open view, which then gets the last page instead of an empty one.
  const start = offset ? Math.min(offset, Math.max(0, Math.ceil(total / limit) - 1) * limit) : offsetOf(cursor);
  const end = start + limit;
  return { rows: rows.slice(start, end), offset: start, total, nextCursor: end < total ? String(end) : undefined };
}
