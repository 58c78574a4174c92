import { z } from "zod";
import { clusterId } from "./clusters";
import { labelSelectorText, pageQuery, pageResult } from "./filters";
import { LONGEST_REASON, MOST_IN_A_GROUP, SEVERITIES } from "./vocabulary";

const reason = z.string().trim().max(LONGEST_REASON);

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

const namespace = z
  .string()
  .regex(
    /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/,
    "A namespace's name has up to 63 lower-case letters, digits and dashes",
  );

export const maintenanceRequest = z.strictObject({
  labelSelector: labelSelectorText.describe("On the labels of Clusters. Empty: every cluster"),
  managementClusters: z
    .array(z.string().max(1000))
    .min(1)
    .optional()
    .describe("Default: all in which the caller is an operator"),
  namespace: namespace.optional().describe("Default: all. An operator of only some namespaces must name one"),
  startsAt: z.iso.datetime({ offset: true }).optional().describe("At most 90 days ahead. Default: now"),
  endsAt: z.iso.datetime({ offset: true }).describe("At most 30 days after the start"),
  severity: z.enum(SEVERITIES).default("critical").describe("A finding that is worse than this is not silenced"),
  public: z.boolean().default(true).describe("Whether the status page shows its times"),
  reason: silenceRequest.shape.reason,
});

export const endMaintenanceRequest = liftRequest;

export const maintenanceWindow = z.object({
  id: z.string(),
  actor: z.string(),
  reason: z.string(),
  createdAt: z.iso.datetime(),
  startsAt: z.iso.datetime(),
  endsAt: z.iso.datetime(),
  labelSelector: z.string(),
  managementClusters: z.array(z.string()),
  namespace: z.string().optional(),
  severity: z.enum(SEVERITIES).describe("The worst that it silences"),
  public: z.boolean(),
  withheld: z
    .boolean()
    .optional()
    .describe("It is wider than the caller's scope, so its actor, reason and selector are not the real ones"),
});

export const maintenanceFilter = z.object({
  managementCluster: z.string().optional(),
  labelSelector: labelSelectorText.optional().describe("Those that cover a cluster with such labels"),
});

const listedWindow = maintenanceWindow.extend({
  active: z.boolean().describe("It has begun"),
  clusterCount: z.number().describe("How many clusters it covers, by their present labels"),
  mayEnd: z.boolean().describe("Whether the caller may end it"),
});

export const maintenanceResult = pageResult.extend({ windows: z.array(listedWindow).describe("The soonest first") });

export type MaintenanceRequest = z.infer<typeof maintenanceRequest>;
export type EndMaintenanceRequest = z.infer<typeof endMaintenanceRequest>;
export type MaintenanceWindow = z.infer<typeof maintenanceWindow>;
export type ListedWindow = z.infer<typeof listedWindow>;
