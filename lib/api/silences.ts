import { z } from "zod";
import { clusterId } from "./clusters";
import { pageQuery, pageResult } from "./paging";
import { SEVERITIES } from "./vocabulary";

const reason = z.string().trim().max(2000);

export const silenceRequest = z.strictObject({
  findingId: z.string().max(200),
  severity: z.enum(SEVERITIES).optional().describe("As the caller saw it. Refused if the finding is worse by now"),
  reason: reason.min(1, "A reason is needed"),
  expiresAt: z.iso.datetime({ offset: true }).describe("At most 30 days ahead"),
});

export const liftRequest = z.strictObject({ id: z.string().max(200), reason: reason.default("") });

/** What a silenced finding carries. */
export const silenceMark = z.object({
  id: z.string(),
  actor: z.string(),
  reason: z.string(),
  createdAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});

export const silence = silenceMark.extend({
  findingId: z.string(),
  rule: z.string().optional(),
  managementCluster: z.string(),
  namespace: z.string().describe("Of the finding's object. Empty if that is cluster-scoped"),
  cluster: z.string().optional().describe("namespace/name, if the finding held up just one"),
  clusterIds: z.array(clusterId).optional().describe("All that it held up. Absent if an older release stored it"),
  object: z.string(),
  summary: z.string(),
  severity: z.enum(SEVERITIES).describe("The silence ends if the finding gets worse than this"),
});

export const silencesQuery = pageQuery.extend({
  managementCluster: z.string().optional(),
  namespace: z.string().optional(),
});

export const silencesResult = pageResult.extend({ silences: z.array(silence) });

export type SilenceRequest = z.infer<typeof silenceRequest>;
export type LiftRequest = z.infer<typeof liftRequest>;
export type SilenceMark = z.infer<typeof silenceMark>;
export type Silence = z.infer<typeof silence>;
export type SilencesQuery = z.infer<typeof silencesQuery>;
export type SilencesResult = z.infer<typeof silencesResult>;
