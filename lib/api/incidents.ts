// Incidents are private to the console. What the status page publishes is in status.ts.
import { z } from "zod";
import { action } from "./actions";
import { precedingChanges } from "./changes";
import { clusterId } from "./clusters";
import { byClusters, labelSelectorText, pageQuery, pageResult } from "./filters";
import { finding } from "./findings";
import { maintenanceWindow, silenceMark } from "./silences";
import {
  CLUSTER_STATES,
  ENDINGS,
  INCIDENT_STATES,
  INCIDENT_UPDATES,
  LONGEST_NOTE,
  REPORT_PERIODS,
  SEVERITIES,
} from "./vocabulary";

const ending = z
  .enum(ENDINGS)
  .describe(
    "cleared: fresh data no longer showed the fault. unwatched: it went while Refloat could not look. " +
      "folded: it became a symptom of another finding. unreported: its rule was turned off",
  );

const incidentCluster = clusterId.extend({
  labels: z.record(z.string(), z.string()).describe("As they were when it joined the incident"),
  openedAt: z.iso.datetime(),
  closedAt: z.iso.datetime().optional(),
  stateAfter: z
    .enum([...CLUSTER_STATES, "deleted"])
    .optional()
    .describe("The cluster's state when the finding closed"),
});

const incident = z.object({
  id: z.string(),
  finding: finding
    .pick({ id: true, rule: true, severity: true, managementCluster: true, object: true, summary: true })
    .extend(finding.pick({ since: true, sinceIsLowerBound: true, evidence: true, runbook: true }).shape)
    .extend({ advice: z.string().optional().describe("Absent in what an earlier release recorded") })
    .describe("As it was when it opened"),
  summary: z.string().describe("Its finding's latest"),
  openedAt: z.iso.datetime(),
  closedAt: z.iso.datetime().optional().describe("Absent while it is open"),
  ending: ending.optional(),
  severity: z.enum(SEVERITIES).describe("The worst that it has had"),
  clusters: z.array(incidentCluster).describe("At most 100"),
  clusterCount: z.number(),
  changes: precedingChanges,
  acknowledgedBy: z.string().optional(),
  assignee: z.string().optional().describe("Who has taken it"),
});

const incidentUpdate = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  actor: z.string(),
  type: z.enum(INCIDENT_UPDATES),
  text: z.string().optional(),
});

export const incidentRecord = incident.extend({
  revisions: z
    .array(finding.pick({ severity: true, summary: true }).extend({ at: z.iso.datetime() }))
    .describe("Its severity and wording from the opening on"),
  updates: z.array(incidentUpdate).describe("What people did and noted, the oldest first"),
  actions: z.array(action).describe("Remedies and silences on its clusters while it was open, the oldest first"),
  laterChanges: precedingChanges.describe(
    "What changed from the fault's start to its end, the newest first: the last change to each set of fields, 20 at most",
  ),
  windows: z.array(maintenanceWindow).describe("The maintenance windows over its clusters, each with its real end"),
  silence: silenceMark.optional().describe("Set while it is open and pages nobody"),
  watchedBefore: z
    .enum(["all", "part", "none"])
    .describe("How much of the time in which changes count as coming before it Refloat was watching"),
  notObserved: z
    .array(z.object({ since: z.iso.datetime(), until: z.iso.datetime() }))
    .describe("The last 20 times since the fault's start in which its management cluster was not being read in full"),
  recurrences: z
    .array(incident.pick({ id: true, openedAt: true, closedAt: true }))
    .describe("The newest 10 other incidents of the same finding"),
  mayUpdate: z.boolean().describe("Whether the caller may acknowledge it, take it and add notes"),
});

export const incidentFilter = z.object({
  since: z.iso.datetime({ offset: true }).optional().describe("It was open at or after this time"),
  until: z.iso.datetime({ offset: true }).optional().describe("It had opened by this time"),
  state: z.enum(INCIDENT_STATES).optional(),
  rule: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  ...byClusters,
  findingId: z.string().max(100).optional(),
});

export const incidentsQuery = pageQuery.extend(incidentFilter.shape);
export const incidentsResult = pageResult.extend({
  incidents: z.array(incident).describe("Open ones first, by severity, and otherwise the newest first"),
  rules: z.array(z.string()).describe("The rules that would match, without the filter on rule"),
});

export const incidentQuery = z.strictObject({ id: z.string().max(100) });

export const handoverQuery = z.strictObject({
  hours: z.coerce.number().int().min(1).max(168).default(12),
  ...incidentFilter.omit({ since: true, until: true, findingId: true }).shape,
});

export const updateRequest = z
  .strictObject({
    ids: z.array(z.string().max(100)).min(1).max(200).describe("All of them are updated, or none"),
    type: z.enum(INCIDENT_UPDATES).describe("take acknowledges too. release undoes take"),
    text: z.string().trim().max(LONGEST_NOTE).optional(),
    expectedAssignee: z
      .string()
      .max(1000)
      .nullable()
      .optional()
      .describe(
        "Who had it as the caller saw it, or null for nobody. take and release are refused if that has changed",
      ),
  })
  .refine(({ type, text }) => type !== "note" || text, { path: ["text"], message: "A note needs a text" });

export const updateResult = z.object({ updated: z.number().describe("How many were not in that state already") });

export type Incident = z.infer<typeof incident>;
export type IncidentUpdate = z.infer<typeof incidentUpdate>;
export type IncidentRecord = z.infer<typeof incidentRecord>;
export type IncidentFilter = z.infer<typeof incidentFilter>;
export type IncidentsQuery = z.infer<typeof incidentsQuery>;
export type IncidentsResult = z.infer<typeof incidentsResult>;
export type HandoverQuery = z.infer<typeof handoverQuery>;
export type UpdateRequest = z.infer<typeof updateRequest>;
export type UpdateResult = z.infer<typeof updateResult>;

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
