import { createMcpHandler } from "@modelcontextprotocol/server";
import { createMcpServer, type McpContext } from "./server";

/** Nothing outlasts the request, so every call is checked against the token's present rights, on any replica. */
export const answerMcp = (context: McpContext, request: Request, parsedBody: unknown): Promise<Response> =>
  createMcpHandler(() => createMcpServer(context), { maxSubscriptions: 0 }).fetch(request, { parsedBody });
