import { McpServer } from "@modelcontextprotocol/server";
import type { Logger } from "pino";
import { z } from "zod";
import { problemOf } from "@/lib/api/problem";
import manifest from "@/package.json";
import { DATA_NOTICE, toolError, toolResult } from "./tool-result";
import { TOOLS, type ToolContext } from "./tools";

export type McpContext = ToolContext & { log: Logger };

const INSTRUCTIONS = `Refloat says which Cluster API clusters are stuck, and why. Its tools only read. A cluster whose state is unknown is not healthy. ${DATA_NOTICE}`;

export function createMcpServer(context: McpContext): McpServer {
  const server = new McpServer(
    { name: "refloat", version: manifest.version },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  for (const [name, tool] of Object.entries(TOOLS)) {
    const definition = {
      description: tool.description,
      // A misspelt filter must not quietly select everything.
      inputSchema: z.strictObject(tool.input),
      annotations: { readOnlyHint: true, openWorldHint: false },
    };
    server.registerTool(name, definition, (input) =>
      tool.call(context, input).then(toolResult, (error: unknown) => {
        const problem = problemOf(error);
        if (!problem) context.log.error({ err: error, tool: name }, "A tool failed");
        return toolError(problem?.detail ?? "The tool failed. Refloat's log has the cause.");
      }),
    );
  }
  return server;
}
