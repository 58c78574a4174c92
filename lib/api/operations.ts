// The public routes that have a file in app/, for the OpenAPI document. Each query in server/queries adds its own.
import { z } from "zod";
import {
  action,
  actionFilter,
  actionRequest,
  actionsQuery,
  actionsResult,
  groupActionRequest,
  groupActionResult,
  stopGroupRequest,
  stopGroupResult,
} from "./actions";
import { controllerLog, controllerLogQuery, crashLogQuery, crashLog } from "./controller-log";
import { whoAmI } from "./identity";
import {
  endMaintenanceRequest,
  maintenanceQuery,
  maintenanceRequest,
  maintenanceResult,
  maintenanceWindow,
} from "./maintenance";
import { plan, planRequest, previewQuery } from "./plans";
import type { Problem } from "./problem";
import {
  groupSilenceRequest,
  groupSilenceResult,
  liftRequest,
  silence,
  silenceRequest,
  silencesQuery,
  silencesResult,
} from "./silences";
import { statusSummary } from "./status";
import { changesQuery, changesResult } from "./changes";
import {
  handoverQuery,
  incidentQuery,
  incidentRecord,
  incidentsQuery,
  incidentsResult,
  updateRequest,
  updateResult,
} from "./incidents";
import { report, reportQuery } from "./report";
import { timelineQuery, timelineResult } from "./timeline";
import { newToken, revokeRequest, token, tokenRequest, tokensResult } from "./tokens";
import { finishedQuery, finishedResult } from "./upgrades";

export interface Operation {
  route: `${"GET" | "POST"} /${string}`;
  summary: string;
  description?: string;
  /** It needs no sign-in. */
  isOpen?: boolean;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** JSON of this schema, text of this media type, or no body. */
  result?: z.ZodType | string;
  /** By status: further answers, which have no body. */
  empty?: Record<number, string>;
  /** By status: the refusals that are particular to it. */
  refusals?: Record<number, string>;
  /** The schema of its error responses, if they have extra fields. */
  problem?: z.ZodType;
}

export const problem = z.object({
  status: z.int(),
  title: z.string(),
  detail: z.string(),
}) satisfies z.ZodType<Problem>;

export const actionProblem = problem.extend({ action: action.optional().describe("The attempt's audit record") });

export const groupActionProblem = problem.extend(groupActionResult.partial().shape);

const probe = z.object({ status: z.literal("ok") });

const NO_OIDC = { 404: "This Refloat does not sign people in itself" };

const NO_TOKENS = { 404: "This Refloat has no sign-in, or has tokens turned off" };
const NO_INCIDENT = { 404: "There is no such incident in the caller's scope" };
const TOO_MUCH_HISTORY = { 422: "Too much is on record for this time. Ask for less" };

const statusDocument = (path: string, summary: string, result: Operation["result"]): Operation => ({
  route: `GET /status${path}`,
  summary,
  description: "Open to anyone if auth.public lists status.",
  result,
  empty: { 304: "It still has the ETag in If-None-Match", 307: "A browser is sent to sign in" },
});

/** By operation id, from which generated clients take their method names. */
export const OPERATIONS: Record<string, Operation> = {
  getTimeline: {
    route: "GET /api/v1/timeline",
    summary: "What happened to one cluster",
    query: timelineQuery,
    result: timelineResult,
    refusals: { 404: "There is no such management cluster" },
  },
  listIncidents: {
    route: "GET /api/v1/incidents",
    summary: "Each opening of a finding, open or closed",
    query: incidentsQuery,
    result: incidentsResult,
    refusals: TOO_MUCH_HISTORY,
  },
  getIncident: {
    route: "GET /api/v1/incidents/record",
    summary: "All that is on record of one incident",
    query: incidentQuery,
    result: incidentRecord,
    refusals: NO_INCIDENT,
  },
  exportIncident: {
    route: "GET /api/v1/incidents/export",
    summary: "One incident as Markdown, for a post-mortem",
    query: incidentQuery,
    result: "text/markdown",
    refusals: NO_INCIDENT,
  },
  exportHandover: {
    route: "GET /api/v1/incidents/handover",
    summary: "The last hours as Markdown, for whoever is on call next",
    query: handoverQuery,
    result: "text/markdown",
    refusals: TOO_MUCH_HISTORY,
  },
  updateIncidents: {
    route: "POST /api/v1/incidents/updates",
    summary: "Acknowledge, take or hand back incidents, or add a note",
    body: updateRequest,
    result: updateResult,
    refusals: { ...NO_INCIDENT, 409: "An incident has reached its limit of updates" },
  },
  listChanges: {
    route: "GET /api/v1/changes",
    summary: "Changes to the specs of Clusters, classes, groups, templates and providers",
    query: changesQuery,
    result: changesResult,
    refusals: TOO_MUCH_HISTORY,
  },
  getReport: {
    route: "GET /api/v1/report",
    summary: "Time stuck, incidents and recoveries of a week or a month",
    query: reportQuery,
    result: report,
    refusals: TOO_MUCH_HISTORY,
  },
  listFinishedUpgrades: {
    route: "GET /api/v1/upgrades/finished",
    summary: "Upgrades that have ended, with their duration, slowest step and incidents",
    query: finishedQuery,
    result: finishedResult,
  },
  getControllerLog: {
    route: "GET /api/v1/controller-log",
    summary: "What the responsible controller has logged about a finding",
    query: controllerLogQuery,
    result: controllerLog,
    refusals: { 404: "The cluster has no such finding", 429: "Other logs are being read" },
  },
  getCrashLog: {
    route: "GET /api/v1/crash-log",
    summary: "The last lines that a crashed provider wrote",
    query: crashLogQuery,
    result: crashLog,
    refusals: { 404: "There is no such finding in the caller's scope", 429: "Other logs are being read" },
  },
  streamViews: {
    route: "GET /api/v1/stream",
    summary: "Server-sent events: each view at once, and again when it changes",
    description: "The views serve Refloat's own pages, and may change.",
    query: z.object({
      view: z.array(z.string()).optional().describe("Each a view's request, as JSON. Default: those of Triage"),
      expectedUser: z.string().optional().describe("Refuse the stream if someone else is signed in"),
    }),
    result: "text/event-stream",
    refusals: { 409: "The caller is not the expected user", 429: "The caller holds too many streams" },
  },
  previewPlan: {
    route: "GET /api/v1/plans/preview",
    summary: "Read afresh and run a remedy's guards, as refloat plan does",
    description: "It stores nothing and sends no dry run, so the plan has no id and cannot be run.",
    query: previewQuery,
    result: plan,
    refusals: { 404: "There is no such management cluster or object", 503: "The object cannot be read" },
  },
  createPlan: {
    route: "POST /api/v1/plans",
    summary: "Read afresh, run a remedy's guards, and dry-run its steps",
    description: "It changes no cluster. A refused plan is a 200 too: see allowed.",
    body: planRequest,
    result: plan,
    refusals: {
      404: "There is no such management cluster or object",
      503: "The object cannot be read",
    },
  },
  runAction: {
    route: "POST /api/v1/actions",
    summary: "Run a plan",
    description: "It answers 200 only if every step was written.",
    body: actionRequest,
    result: action,
    problem: actionProblem,
    refusals: {
      403: "Writes are off, or the caller is no operator there",
      404: "The caller has no plan with this id, or its object is gone",
      409: "The plan was refused, used or spoiled, or another action holds the lock",
      410: "The plan has expired",
      422: "The reason, the name or an acknowledgement is missing",
      502: "The API server refused a step. An earlier one may have been written",
      503: "The object cannot be read, or the audit record cannot be stored",
      504: "A step was sent and not confirmed. Look at the object before you try again",
    },
  },
  runGroupAction: {
    route: "POST /api/v1/actions/group",
    summary: "Run several plans of one remedy, one at a time",
    description:
      "Every plan is checked before the first is run, and the first failure stops the rest. " +
      "A destructive plan waits until the one before it has reached its goal, so the answer may take hours. " +
      "It answers 200 only if every plan was written, and otherwise with the status of the plan that failed.",
    body: groupActionRequest,
    result: groupActionResult,
    problem: groupActionProblem,
    refusals: {
      403: "Writes are off, or the caller is no operator there",
      404: "The caller has no plan with this id, or its object is gone",
      409: "A plan was refused, used or spoiled, or does not belong in the group. Or another action holds the lock, an earlier plan has missed its goal, or someone has stopped the group",
      410: "A plan has expired",
      422: "The reason, the confirmation or an acknowledgement is missing",
      502: "The API server refused a step",
      503: "An object cannot be read, an audit record cannot be stored, or Refloat is stopping",
      504: "A step was sent and not confirmed. Look at the object before you try again",
    },
  },
  stopGroupAction: {
    route: "POST /api/v1/actions/group/stop",
    summary: "Stop a group before its next write",
    description: "What has been written goes on. Stopping a group that has ended changes nothing.",
    body: stopGroupRequest,
    result: stopGroupResult,
    refusals: { 404: "There is no such group, or the caller is no operator of its first object" },
  },
  listActions: {
    route: "GET /api/v1/actions",
    summary: "The audit log, the newest first",
    query: actionsQuery,
    result: actionsResult,
  },
  exportActions: {
    route: "GET /api/v1/actions/export",
    summary: "The audit log as JSON Lines, one Action each",
    query: actionFilter,
    result: "application/jsonl",
  },
  listSilences: {
    route: "GET /api/v1/silences",
    summary: "The silences in force",
    query: silencesQuery,
    result: silencesResult,
  },
  createSilence: {
    route: "POST /api/v1/silences",
    summary: "Silence a finding",
    body: silenceRequest,
    result: silence,
    refusals: { 404: "The finding is not open", 409: "It is silenced already, or worse than severity" },
  },
  liftSilence: {
    route: "POST /api/v1/silences/lift",
    summary: "End a silence",
    body: liftRequest,
    result: silence,
    refusals: { 404: "The silence is not in force" },
  },
  createGroupSilence: {
    route: "POST /api/v1/silences/group",
    summary: "Silence several findings",
    description: "One that cannot be silenced is skipped. If none can, the answer is the first one's refusal.",
    body: groupSilenceRequest,
    result: groupSilenceResult,
    refusals: { 404: "The finding is not open", 409: "It is silenced already, or worse than severity" },
  },
  listMaintenanceWindows: {
    route: "GET /api/v1/maintenance-windows",
    summary: "The maintenance windows that have not ended",
    query: maintenanceQuery,
    result: maintenanceResult,
  },
  createMaintenanceWindow: {
    route: "POST /api/v1/maintenance-windows",
    summary: "Silence the findings of selected clusters for a time",
    body: maintenanceRequest,
    result: maintenanceWindow,
    refusals: { 404: "There is no such management cluster", 409: "Too many windows are planned there" },
  },
  endMaintenanceWindow: {
    route: "POST /api/v1/maintenance-windows/end",
    summary: "End or cancel a maintenance window",
    body: endMaintenanceRequest,
    result: maintenanceWindow,
    refusals: { 404: "There is no such window, or it has ended" },
  },
  listTokens: { route: "GET /api/v1/tokens", summary: "API tokens", result: tokensResult, refusals: NO_TOKENS },
  createToken: {
    route: "POST /api/v1/tokens",
    summary: "Make an API token, with no more rights than the caller has",
    body: tokenRequest,
    result: newToken,
    refusals: { ...NO_TOKENS, 409: "The name is taken, or the caller has too many tokens" },
  },
  revokeToken: {
    route: "POST /api/v1/tokens/revoke",
    summary: "Revoke an API token",
    body: revokeRequest,
    result: token,
    refusals: { 404: "The caller has no such token" },
  },
  callMcp: {
    route: "POST /mcp",
    summary: "The Model Context Protocol, over Streamable HTTP. Its tools only read",
    body: z.record(z.string(), z.unknown()).describe("A JSON-RPC message"),
    result: z.record(z.string(), z.unknown()),
  },
  whoAmI: { route: "GET /api/v1/whoami", summary: "The caller's name, groups and rights", result: whoAmI },
  getOpenApi: {
    route: "GET /api/v1/openapi.json",
    summary: "This document",
    result: z.record(z.string(), z.unknown()),
  },

  getStatusPage: statusDocument("", "The status page", "text/html"),
  getStatusSummary: statusDocument("/summary.json", "What the status page says", statusSummary),
  getStatusFeed: statusDocument("/feed.atom", "Its public incidents", "application/atom+xml"),
  getStatusBadge: statusDocument("/badge.svg", "Its verdict as a badge", "image/svg+xml"),

  getHealth: { route: "GET /healthz", summary: "Whether the process runs", isOpen: true, result: probe },
  getReadiness: {
    route: "GET /readyz",
    summary: "Whether every source has synced or failed once",
    isOpen: true,
    result: probe,
    refusals: { 503: "A source is still being read" },
  },

  startSignIn: {
    route: "GET /auth/start",
    summary: "Begin a browser's sign-in",
    isOpen: true,
    query: z.object({ returnTo: z.string().optional().describe("The page to come back to") }),
    empty: { 303: "To the identity provider" },
    refusals: NO_OIDC,
  },
  finishSignIn: {
    route: "GET /auth/callback",
    summary: "Where the identity provider sends the browser back",
    isOpen: true,
    query: z.object({ code: z.string().optional(), state: z.string().optional() }),
    empty: { 303: "To the page that was asked for, or back to the sign-in page" },
    refusals: NO_OIDC,
  },
  signOut: {
    route: "POST /auth/sign-out",
    summary: "End the session",
    isOpen: true,
    empty: { 303: "To the sign-in page" },
    refusals: NO_OIDC,
  },
};
