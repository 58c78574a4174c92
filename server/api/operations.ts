// The table of all operations. The routes, the OpenAPI document and what commands and MCP tools read come from it.
import { z } from "zod";
import { refusal } from "@/lib/api/problem";
import { defineOperation, type Operation } from "@/server/features/operation";
import { FEATURE_OPERATIONS } from "@/server/features/operations";
import { openApiDocument } from "./openapi";
import { askInProcess } from "./perform";
import { QUERY_OPERATIONS } from "./query-routes";
import type { FullCall } from "./services";
import * as views from "./view-operations";

const probe = z.object({ status: z.literal("ok") });
const jsonObject = () => z.record(z.string(), z.unknown());

const getHealth = defineOperation({
  route: "GET /healthz",
  summary: "Whether the process runs",
  access: "anyone",
  result: probe,
  run: () => ({ status: "ok" as const }),
});

const getReadiness = defineOperation({
  route: "GET /readyz",
  summary: "Whether every source has synced or failed once",
  access: "anyone",
  result: probe,
  refusals: { 503: "A source is still being read" },
  run({ isReady }: FullCall) {
    if (!isReady()) throw refusal(503, "Not ready", "A management cluster is still being read.");
    return { status: "ok" as const };
  },
});

const getOpenApi = defineOperation({
  route: "GET /api/v1/openapi.json",
  summary: "This document",
  result: jsonObject(),
  run: () => describeApi(),
});

const callMcp = defineOperation({
  route: "POST /mcp",
  summary: "The Model Context Protocol, over Streamable HTTP. Its tools only read",
  // The protocol has its own answer to a message that is not valid.
  body: z.unknown().meta({ ...z.toJSONSchema(jsonObject()), description: "A JSON-RPC message" }),
  result: jsonObject(),
  async run(call: FullCall, message): Promise<Response> {
    // Loaded on first use, because most consoles never need it.
    const { answerMcp } = await import("./mcp/server");
    const { consoleUrl, log, request, store } = call;
    const ask = askInProcess(OPERATIONS, { ...call, store: store.reading(request.signal) });
    return answerMcp({ ask, consoleUrl, log }, request, message);
  },
});

/** Every operation by its id, from which generated clients take their method names. */
export const OPERATIONS: Record<string, Operation<FullCall>> = {
  ...QUERY_OPERATIONS,
  ...FEATURE_OPERATIONS,
  ...views,
  callMcp,
  getOpenApi,
  getHealth,
  getReadiness,
};

export function describeApi(): Record<string, unknown> {
  const isPublic = ([, { route }]: [string, Operation]) => !route.includes(" /api/internal/");
  return openApiDocument(Object.fromEntries(Object.entries(OPERATIONS).filter(isPublic)));
}

const byPath = new Map<string, Map<string, Operation<FullCall>>>();
for (const operation of Object.values(OPERATIONS)) {
  const [method = "", path = ""] = operation.route.split(" ");
  const byMethod = byPath.get(path) ?? new Map<string, Operation<FullCall>>();
  if (byMethod.has(method)) throw new Error(`Two operations have the route ${operation.route}.`);
  byPath.set(path, byMethod.set(method, operation));
}

/** By method, the operations at a path. */
export const operationsAt = (path: string): ReadonlyMap<string, Operation<FullCall>> => byPath.get(path) ?? new Map();
