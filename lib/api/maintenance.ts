import { z } from "zod";
import { labelSelectorText } from "./label-selector";
import { pageQuery, pageResult } from "./paging";
import { liftRequest, silenceRequest } from "./silences";
import { SEVERITIES } from "./vocabulary";

const namespace = z.string().regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, "expected the name of a namespace");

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
});

export const maintenanceFilter = z.object({
  managementCluster: z.string().optional(),
  labelSelector: labelSelectorText.optional().describe("Those that cover a cluster with such labels"),
});

export const maintenanceQuery = pageQuery.extend(maintenanceFilter.shape);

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
