import { z } from "zod";

export const pageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(10_000).optional().describe("Without it, the whole list is returned"),
  cursor: z.string().max(2000).optional().describe("The nextCursor of the page before"),
});

export const pageResult = z.object({
  total: z.number().describe("How many match, on all pages"),
  nextCursor: z.string().optional(),
});

/** How a view asks for a page of at most this many rows. */
export const pageInput = (most: number) => ({ offset: z.int().min(0), limit: z.int().min(1).max(most) });

export type Paging = z.infer<typeof pageQuery> & { offset?: number };
