import { z } from "zod";
import { clusterId } from "./clusters";
import { labelSelectorText, pageQuery, pageResult } from "./filters";
import { TIMELINE_TYPES } from "./vocabulary";

const fieldChange = z.object({
  field: z.string().describe("Its path, such as spec.topology.version"),
  from: z.string().optional().describe("Absent: it was not set, or the values are withheld"),
  to: z.string().optional().describe("Absent: it was removed, or the values are withheld"),
  valuesWithheld: z.boolean().optional().describe("The field may hold a credential, so its values were not recorded"),
});

const change = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  atIsUpperBound: z.boolean().optional().describe("Kubernetes recorded no time, so at is when Refloat saw it"),
  managementCluster: z.string(),
  object: z.string(),
  cluster: z.string().optional().describe("namespace/name. Absent for what clusters share, such as a ClusterClass"),
  operation: z.enum(["update", "delete"]),
  manager: z.string().optional().describe("The field manager. Kubernetes records none for a removal"),
  fields: z.array(fieldChange).describe("At most 20"),
});

export const precedingChanges = z
  .array(change)
  .describe("What changed shortly before, the newest first. It came after these, which proves no cause");

export const changesQuery = pageQuery.extend({
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  cluster: z.string().optional().describe("namespace/name. Includes its class, its templates and its providers"),
  labelSelector: labelSelectorText.optional(),
  since: z.iso.datetime({ offset: true }).optional().describe("Default: a day before until"),
  until: z.iso.datetime({ offset: true }).optional().describe("Default: now"),
});

export const changesResult = pageResult.extend({ changes: z.array(change).describe("The newest first") });

export type FieldChange = z.infer<typeof fieldChange>;
export type Change = z.infer<typeof change>;
export type ChangesQuery = z.infer<typeof changesQuery>;
export type ChangesResult = z.infer<typeof changesResult>;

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
