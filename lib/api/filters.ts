import { z } from "zod";
import { isLabelKey, LONGEST_SELECTOR, selectorError } from "./selector-syntax";

export const labelKey = z.string().refine(isLabelKey, "expected the key of a label, such as team or example.com/env");

export const labelSelectorText = z
  .string()
  .max(LONGEST_SELECTOR, { abort: true })
  .superRefine((text, context) => {
    const error = selectorError(text);
    if (error) context.addIssue(error);
  })
  .describe("On the labels of Clusters, as kubectl takes it: team=web,env in (dev,test)");

/** The parameters that narrow a list to some clusters. */
export const byClusters = {
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  cluster: z.string().optional().describe("namespace/name"),
  labelSelector: labelSelectorText.optional(),
};

export const pageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(10_000).optional().describe("Without it, the whole list is returned"),
  cursor: z.string().max(2000).optional().describe("The nextCursor of the page before"),
});

export const pageResult = z.object({
  total: z.number().describe("How many match, on all pages"),
  nextCursor: z.string().optional(),
});

export const unread = z
  .array(z.object({ managementCluster: z.string(), problem: z.string() }))
  .describe("The management clusters that may have matching clusters which are not listed");

/** How a view asks for a page of at most this many rows. */
export const pageInput = (most: number) => ({ offset: z.int().min(0), limit: z.int().min(1).max(most) });

export type Paging = z.infer<typeof pageQuery> & { offset?: number };
