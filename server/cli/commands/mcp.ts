import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Logger } from "pino";
import { timestamp } from "@/lib/kube/time";
import { FleetReader } from "@/server/api/fleet-reader";
import { createMcpServer } from "@/server/api/mcp/server";
import type { ToolContext } from "@/server/api/mcp/tools";
import { askInProcess } from "@/server/api/perform";
import { QUERY_OPERATIONS } from "@/server/api/query-routes";
import { operatorOfEverything } from "@/server/auth/caller";
import { askServer } from "@/server/cli/ask-server";
import { createLog } from "@/server/cli/log";
import { openFleet } from "@/server/cli/open-fleet";
import type { ClientOptions } from "@/server/cli/options";
import { startHistory } from "@/server/features/history/history";
import { getIncident, listChanges, listIncidents } from "@/server/features/history/operations";
import type { Ask } from "@/server/features/operations";
import { previewPlan } from "@/server/features/remedies/operations";
import { pollLogs } from "@/server/fleet/log-poller";
import { openStore } from "@/server/store/store";

/** Resolves when the assistant closes standard input. */
async function serveTools(context: ToolContext, log: Logger): Promise<void> {
  const handle = serveStdio(() => createMcpServer({ ...context, log }));
  await Promise.race([once(process.stdin, "end"), once(process, "SIGINT"), once(process, "SIGTERM")]);
  await handle.close();
}

/** Watches the fleet itself. Its history is kept in memory, and so begins now. */
async function serveOwnFleet(options: ClientOptions, log: Logger): Promise<void> {
  if (options.snapshot?.some((path) => /(?:^|=)-$/.test(path)))
    throw new Error("--snapshot -: standard input carries the protocol, so name a file");
  const { fleet, config } = await openFleet(options);
  const consoleUrl = config.publicUrl ?? `http://127.0.0.1:${config.port || 3000}`;
  const store = (await openStore()).of(fleet.sources);
  const history = await startHistory({ fleet, store, log, retention: config.retention });
  const stopPolling = pollLogs(fleet, log);
  fleet.start();

  const askNow = askInProcess(
    { ...QUERY_OPERATIONS, listChanges, listIncidents, getIncident, previewPlan },
    { fleet, store, log, history, consoleUrl, caller: operatorOfEverything("refloat"), reader: new FleetReader(fleet) },
  );
  // The assistant gets its list of tools at once, and its first call waits for the fleet.
  const ask: Ask = (path, input) => fleet.whenReady().then(() => askNow(path, input));
  const historySince = options.demo ? undefined : timestamp(Date.now());
  try {
    await serveTools({ ask, consoleUrl, historySince }, log);
  } finally {
    stopPolling();
    await history.stop();
    fleet.stop();
    await store.close();
  }
}

export function mcp(options: ClientOptions): Promise<void> {
  const { server } = options;
  const log = createLog();
  if (server === undefined) return serveOwnFleet(options, log);
  return serveTools({ ask: askServer(server), consoleUrl: server.replace(/\/$/, "") }, log);
}
