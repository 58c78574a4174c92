import type { PageQuery } from "@/lib/api/paging";
import { refusal } from "@/lib/api/problem";

/** A cursor is a position, so a list that changes between two pages may repeat or skip a row. */
export function page<Row>(rows: readonly Row[], { limit = Infinity, cursor }: PageQuery) {
  if (cursor !== undefined && !/^\d{1,9}$/.test(cursor))
    throw refusal(400, "Bad request", "cursor: use the nextCursor of the page before");
  const start = Number(cursor ?? 0);
  const end = start + limit;
  return { rows: rows.slice(start, end), total: rows.length, nextCursor: end < rows.length ? String(end) : undefined };
}
