import type { PageQuery } from "@/lib/api/paging";
import { refusal } from "@/lib/api/problem";
import type { Slice } from "@/lib/api/views";

/** A cursor is a position, so a list that changes between two pages may repeat or skip a row. */
export function page<Row>(rows: readonly Row[], { limit = Infinity, cursor }: PageQuery) {
  if (cursor !== undefined && !/^\d{1,9}$/.test(cursor))
    throw refusal(400, "Bad request", "cursor: use the nextCursor of the page before");
  const start = Number(cursor ?? 0);
  const end = start + limit;
  return { rows: rows.slice(start, end), total: rows.length, nextCursor: end < rows.length ? String(end) : undefined };
}

/** Rows come and go, so a page that was there a moment ago may now lie past the end. The last one is given then. */
export function slice<Row>(rows: readonly Row[], request: { offset: number; limit: number }): Slice<Row> {
  const { limit } = request;
  const offset = Math.min(request.offset, Math.max(0, Math.ceil(rows.length / limit) - 1) * limit);
  return { rows: rows.slice(offset, offset + limit), offset, total: rows.length };
}
