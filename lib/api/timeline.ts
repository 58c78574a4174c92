import { z } from "zod";
import { clusterId } from "./clusters";
import { TIMELINE_TYPES } from "./vocabulary";

export const timelineEntry = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  type: z.enum(TIMELINE_TYPES),
  tone: z.enum(["info", "warning", "critical"]),
  object: z.string(),
  summary: z.string(),
  detail: z.string().optional(),
});

export const timelineQuery = z.strictObject({
  ...clusterId.shape,
  type: z.enum(TIMELINE_TYPES).optional(),
  routine: z
    .enum(["show", "hide"])
    .optional()
    .describe("hide: leave out the condition changes of ordinary creation, scaling and upgrades. The default is show"),
  limit: z.coerce.number().int().min(1).max(500).default(100),
  cursor: z.string().max(2000).optional().describe("The nextCursor of the page before"),
});

export const timelineResult = z.object({
  entries: z.array(timelineEntry).describe("Newest first"),
  nextCursor: z.string().optional(),
});

export type TimelineEntry = z.infer<typeof timelineEntry>;
export type TimelineQuery = z.infer<typeof timelineQuery>;
export type TimelineResult = z.infer<typeof timelineResult>;
