import { z } from "zod";
import { action, actionProblem, groupActionProblem, problem } from "@/lib/api/actions";
import { timelineEntry } from "@/lib/api/changes";
import { clusterSummary } from "@/lib/api/clusters";
import { controllerLog, crashLog } from "@/lib/api/controller-log";
import { finding } from "@/lib/api/findings";
import { whoAmI } from "@/lib/api/identity";
import { move, moveCheck, moveReadiness } from "@/lib/api/moves";
import { guard, plan, step } from "@/lib/api/plans";
import { providerReport } from "@/lib/api/providers";
import { rollout } from "@/lib/api/rollouts";
import { maintenanceWindow, silence } from "@/lib/api/silences";
import { statusSummary } from "@/lib/api/status";
import manifest from "@/package.json";
import { isWrite, type Operation } from "@/server/features/operation";
import { KEY_PATTERN } from "./idempotency";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Generated clients name their types after these. */
const NAMED_RESULTS: Record<string, z.ZodType> = {
  Action: action,
  ActionProblem: actionProblem,
  Cluster: clusterSummary,
  ControllerLog: controllerLog,
  CrashLog: crashLog,
  Finding: finding,
  GroupActionProblem: groupActionProblem,
  Guard: guard,
  MaintenanceWindow: maintenanceWindow,
  Move: move,
  MoveCheck: moveCheck,
  MoveReadiness: moveReadiness,
  Plan: plan,
  Problem: problem,
  ProviderReport: providerReport,
  Rollout: rollout,
  Silence: silence,
  StatusSummary: statusSummary,
  Step: step,
  TimelineEntry: timelineEntry,
  WhoAmI: whoAmI,
};

const uri = (name: string) => `#/components/schemas/${name}`;

const withoutDialect = ({ $schema: _dialect, $id: _id, ...schema }: JsonSchema): JsonSchema => schema;

const requestSchema = (schema: z.ZodType): JsonSchema => withoutDialect(z.toJSONSchema(schema, { io: "input" }));

/** Every result is a component. One without a name takes that of its operation. */
function nameResults(operations: Record<string, Operation>): z.core.$ZodRegistry<{ id: string }> {
  const names = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(NAMED_RESULTS)) names.add(schema, { id });
  for (const [id, { result }] of Object.entries(operations)) {
    if (typeof result === "object" && !names.has(result))
      names.add(result, { id: `${id.charAt(0).toUpperCase()}${id.slice(1)}Result` });
  }
  return names;
}

function resultSchemas(names: z.core.$ZodRegistry<{ id: string }>): Record<string, JsonSchema> {
  const { schemas } = z.toJSONSchema(names, {
    uri,
    override({ jsonSchema }) {
      // A later release may add fields, and a client of this one must not refuse them.
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.format) delete jsonSchema.pattern;
    },
  });
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, withoutDialect(schema)]));
}

function parametersOf(query: z.ZodObject) {
  const { properties = {}, required = [] } = requestSchema(query);
  return Object.entries(properties).map(([name, property]) => {
    const { description, ...schema } = property as JsonSchema;
    return { name, in: "query", description, required: required.includes(name), schema };
  });
}

const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description:
    "Random, such as a UUID. For a day, a repeat with the same key gets the first answer and writes nothing. " +
    "It gets a 409 while the first has no answer, and a 422 if it asks for something else",
  required: false,
  schema: { type: "string", pattern: KEY_PATTERN.source },
};

const refusalsOf = ({ query, body, access, refusals }: Operation): Record<string, string> => ({
  ...((query ?? body) && access !== "anyone" && { 400: "A parameter or field is not valid. The detail names it" }),
  ...(access !== "anyone" && {
    401: "Not signed in, or the token does not count",
    403: "The caller may not do this, or the Host or Origin is foreign",
  }),
  ...(body && { 413: "The body is too large", 415: "The body is not application/json" }),
  ...refusals,
  default: "Any other refusal or failure",
});

function describe(operationId: string, operation: Operation, refTo: (schema: z.ZodType) => JsonSchema) {
  const { summary, description, access, query, body, result, empty = {} } = operation;
  const answers = (byStatus: Record<string, string>, content?: object) =>
    Object.fromEntries(Object.entries(byStatus).map(([status, description]) => [status, { description, content }]));
  const contentOf = (kind: z.ZodType | string) =>
    typeof kind === "string"
      ? { [kind]: { schema: { type: "string" } } }
      : { "application/json": { schema: refTo(kind) } };
  return {
    operationId,
    summary,
    description,
    security: access === "anyone" ? [] : undefined,
    parameters: isWrite(operation) ? [IDEMPOTENCY_KEY] : query && parametersOf(query),
    requestBody: body && { required: true, content: { "application/json": { schema: requestSchema(body) } } },
    responses: {
      ...(result && answers({ 200: "OK" }, contentOf(result))),
      ...answers(empty),
      ...answers(refusalsOf(operation), {
        "application/problem+json": { schema: refTo(operation.problem ?? problem) },
      }),
    },
  };
}

export function openApiDocument(operations: Record<string, Operation>) {
  const names = nameResults(operations);
  const refTo = (schema: z.ZodType) => ({ $ref: uri(names.get(schema)?.id ?? "") });
  const paths: Record<string, Record<string, object>> = {};
  for (const [id, operation] of Object.entries(operations)) {
    const [method = "", path = ""] = operation.route.split(" ");
    (paths[path] ??= {})[method.toLowerCase()] = describe(id, operation, refTo);
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Refloat",
      version: manifest.version,
      description: `${manifest.description} Fields may be added; none is renamed or removed.`,
      license: { name: manifest.license, identifier: manifest.license },
    },
    // Relative to /api/v1/openapi.json, so that it is right under any host and base path.
    servers: [{ url: "../.." }],
    // The empty entry stands for running without sign-in, or behind a proxy that does its own.
    security: [{}, { session: [] }, { token: [] }],
    paths,
    components: {
      schemas: resultSchemas(names),
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "An API token, or a JWT that auth.jwt binds" },
        session: {
          type: "apiKey",
          in: "cookie",
          name: "__Host-refloat-session",
          description:
            "Set by signing in with OIDC. Under a sub-path it is called __Secure-refloat-session, and over http on loopback refloat-session",
        },
      },
    },
  };
}
