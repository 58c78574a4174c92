import { z } from "zod";
import { clusterId } from "./clusters";
import { labelSelectorText } from "./label-selector";
import { REPORT_PERIODS } from "./vocabulary";

export const reportQuery = z.strictObject({
  period: z.enum(REPORT_PERIODS).default("week").describe("7 or 30 days in UTC, of which the last may be under way"),
  until: z.iso.date().optional().describe("The last day. Default: today"),
  managementCluster: z.string().optional(),
  labelSelector: labelSelectorText.optional(),
  groupBy: z.string().max(317).optional().describe("A label of Clusters, such as team"),
});

const totals = z.object({
  incidents: z.number().describe("That were open at some time in the period, without advisories"),
  stuckSeconds: z.number().describe("Summed over clusters, in observed time only"),
  medianRecoverySeconds: z.number().optional().describe("From the fault's start to a recovery that Refloat saw"),
});

const notObservedSeconds = z.number().describe("In which some management cluster was not being read");

export const report = totals.extend({
  since: z.iso.datetime(),
  until: z.iso.datetime(),
  notObservedSeconds,
  days: z.array(z.object({ date: z.iso.date(), seconds: z.number(), stuckSeconds: z.number(), notObservedSeconds })),
  managementClusters: z.array(z.object({ name: z.string(), notObservedSeconds: z.number() })),
  rules: z.array(totals.extend({ rule: z.string() })).describe("The most incidents first"),
  groups: z
    .array(totals.extend({ value: z.string().optional() }))
    .describe("By groupBy. The 50 that were stuck longest"),
  worstClusters: z.array(totals.extend(clusterId.shape)).describe("The 10 that were stuck longest"),
  recovery: z.object({
    buckets: z.array(z.object({ underSeconds: z.number().optional(), incidents: z.number() })),
    stillOpen: z.number().describe("At the end of the period"),
    notMeasured: z.number().describe("Closed without a recovery that Refloat saw, or with no recorded start"),
  }),
  certificates: z
    .object({
      buckets: z.array(z.object({ withinDays: z.number().optional().describe("0: expired"), clusters: z.number() })),
      unknown: z.number().describe("Clusters that report no expiry, or cannot be read"),
      soonest: z.array(clusterId.extend({ expiresAt: z.iso.datetime() })),
    })
    .describe("Of control planes, as they are now"),
});

export type ReportQuery = z.infer<typeof reportQuery>;
export type Report = z.infer<typeof report>;
export type ReportTotals = z.infer<typeof totals>;
