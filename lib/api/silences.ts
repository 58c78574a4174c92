import { z } from "zod";
import { clusterId } from "./clusters";
import { labelSelectorText } from "./label-selector";
import { pageQuery, pageResult } from "./paging";
import { MOST_IN_A_GROUP, SEVERITIES } from "./vocabulary";

const reason = z.string().trim().max(2000);

export const silenceRequest = z.strictObject({
  findingId: z.string().max(200),
  severity: z.enum(SEVERITIES).optional().describe("As the caller saw it. Refused if the finding is worse by now"),
  reason: reason.min(1, "A reason is needed"),
  expiresAt: z.iso.datetime({ offset: true }).describe("At most 30 days ahead"),
});

export const groupSilenceRequest = silenceRequest.pick({ reason: true, expiresAt: true }).extend({
  findings: z
    .array(silenceRequest.pick({ findingId: true, severity: true }))
    .min(1)
    .max(MOST_IN_A_GROUP),
});

export const liftRequest = z.strictObject({ id: z.string().max(200), reason: reason.default("") });

/** What a silenced finding carries. */
export const silenceMark = z.object({
  id: z.string(),
  actor: z.string(),
  reason: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  maintenance: z.boolean().optional().describe("A maintenance window silences it, and id is that window's"),
});

export const silence = silenceMark.extend({
  findingId: z.string(),
  rule: z.string().optional(),
  managementCluster: z.string(),
  namespace: z.string().describe("Of the finding's object. Empty if that is cluster-scoped"),
  cluster: z.string().optional().describe("namespace/name, if the finding held up just one"),
  clusterIds: z.array(clusterId).optional().describe("All that it held up. Absent if an older release stored it"),
  endsIfSpread: z
    .boolean()
    .optional()
    .describe("It ends if the finding comes to hold up a cluster in another namespace"),
  object: z.string(),
  summary: z.string(),
  severity: z.enum(SEVERITIES).describe("The silence ends if the finding gets worse than this"),
});

export const silencesQuery = pageQuery.extend({
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
  labelSelector: labelSelectorText.optional(),
});

export const silencesResult = pageResult.extend({ silences: z.array(silence) });

export const groupSilenceResult = z.object({
  silences: z.array(silence),
  skipped: z.array(z.object({ findingId: z.string(), detail: z.string() })).describe("Not silenced, and why"),
});

export type GroupSilenceRequest = z.infer<typeof groupSilenceRequest>;
export type GroupSilenceResult = z.infer<typeof groupSilenceResult>;
export type SilenceRequest = z.infer<typeof silenceRequest>;
export type LiftRequest = z.infer<typeof liftRequest>;
export type SilenceMark = z.infer<typeof silenceMark>;
export type Silence = z.infer<typeof silence>;
export type SilencesQuery = z.infer<typeof silencesQuery>;
export type SilencesResult = z.infer<typeof silencesResult>;
