import type { Paging } from "@/lib/api/filters";
import { refusal } from "@/lib/api/problem";
import { offsetOf } from "@/lib/lists/paging";

/** An answer is built in memory. With `limit`, a list of any length can be read. */
export const MOST_IN_ONE_ANSWER = 200_000;

/** Which of the rows that SQL has counted a request asks for. */
export function pageWithin(total: number, { limit = Infinity, cursor }: Paging) {
  const offset = offsetOf(cursor);
  const length = Math.max(0, Math.min(limit, total - offset));
  if (length > MOST_IN_ONE_ANSWER)
    throw refusal(422, "Too long for one answer", `${total} match. Read them in pages, with limit and cursor.`);
  return { offset, limit: length, nextCursor: offset + length < total ? String(offset + length) : undefined };
}
