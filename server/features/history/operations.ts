import { z } from "zod";
import { changesQuery, changesResult, timelineQuery, timelineResult } from "@/lib/api/changes";
import {
  handoverQuery,
  incidentQuery,
  incidentRecord,
  incidentsQuery,
  incidentsResult,
  report,
  reportQuery,
  updateRequest,
  updateResult,
} from "@/lib/api/incidents";
import { asTime } from "@/lib/kube/fields";
import { defineOperation, type Call } from "@/server/features/operation";
import { markdownResponse } from "@/server/features/responses";
import type { HistoryCall } from "./context";
import { incidentOfAlert, readIncidents } from "./find-incidents";
import { MOST_IN_ONE_ANSWER } from "./paging";
import { readChanges } from "./read-changes";
import { readRecord } from "./read-record";
import { readHandover, readReport } from "./read-report";
import { readTimeline } from "./read-timeline";
import { applyUpdate } from "./update-incidents";

const NO_INCIDENT = { 404: "There is no such incident in the caller's scope" };
const TOO_LONG = { 422: `Without limit, more than ${MOST_IN_ONE_ANSWER} match` };

const linkToIncident = (call: Call) => (id: string) => `${call.consoleUrl}/incidents/${id}`;

export const getTimeline = defineOperation({
  route: "GET /api/v1/timeline",
  summary: "What happened to one cluster",
  query: timelineQuery,
  result: timelineResult,
  refusals: { 404: "There is no such management cluster" },
  run: (call, query) => readTimeline(call, call.caller.scope, query),
});

export const listIncidents = defineOperation({
  route: "GET /api/v1/incidents",
  summary: "Each opening of a finding, open or closed",
  query: incidentsQuery,
  result: incidentsResult,
  refusals: TOO_LONG,
  run: (call, query) => readIncidents(call, call.caller.scope, query),
});

export const getIncident = defineOperation({
  route: "GET /api/v1/incidents/record",
  summary: "All that is on record of one incident",
  query: incidentQuery,
  result: incidentRecord,
  refusals: NO_INCIDENT,
  run: (call: HistoryCall, { id }) => readRecord(call, id),
});

export const findIncidentOfAlert = defineOperation({
  route: "GET /api/internal/incident-of-alert",
  summary: "The incident that an alert about a finding meant, if it is on record",
  query: z.strictObject({ findingId: z.string().max(100), since: z.string().optional() }),
  result: z.object({ id: z.string().optional() }),
  run: async (call, { findingId, since }) => ({
    id: await incidentOfAlert(call, call.caller.scope, findingId, asTime(since)),
  }),
});

/** Loaded on the first export, because its libraries would slow every start. */
const loadMarkdown = () => import("@/lib/history/incidents/markdown");

export const exportIncident = defineOperation({
  route: "GET /api/v1/incidents/export",
  summary: "One incident as Markdown, for a post-mortem",
  query: incidentQuery,
  result: "text/markdown",
  refusals: NO_INCIDENT,
  async run(call: HistoryCall, { id }) {
    const { postMortem } = await loadMarkdown();
    return markdownResponse(postMortem(await readRecord(call, id), linkToIncident(call)), "refloat-incident.md");
  },
});

export const exportHandover = defineOperation({
  route: "GET /api/v1/incidents/handover",
  summary: "The last hours as Markdown, for whoever is on call next",
  query: handoverQuery,
  result: "text/markdown",
  async run(call: HistoryCall, query) {
    const { handover } = await loadMarkdown();
    return markdownResponse(handover(await readHandover(call, query), linkToIncident(call)), "refloat-handover.md");
  },
});

export const updateIncidents = defineOperation({
  route: "POST /api/v1/incidents/updates",
  summary: "Acknowledge, take or hand back incidents, or add a note",
  body: updateRequest,
  result: updateResult,
  refusals: {
    ...NO_INCIDENT,
    409: "An incident has another assignee than expected, or has reached its limit of updates",
  },
  run: applyUpdate,
});

export const listChanges = defineOperation({
  route: "GET /api/v1/changes",
  summary: "Changes to the specs of Clusters, classes, groups, templates and providers",
  query: changesQuery,
  result: changesResult,
  refusals: TOO_LONG,
  run: (call, query) => readChanges(call, call.caller.scope, query),
});

export const getReport = defineOperation({
  route: "GET /api/v1/report",
  summary: "Time stuck, incidents and recoveries of a week or a month",
  query: reportQuery,
  result: report,
  run: readReport,
});
