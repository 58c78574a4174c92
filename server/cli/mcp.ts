import { once } from "node:events";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Logger } from "pino";
import type { Ask } from "@/lib/api/ask";
import { timestamp } from "@/lib/kube/time";
import { previewPlan } from "@/server/actions/preview-plan";
import { operatorOfEverything } from "@/server/auth/caller";
import { pollLogs } from "@/server/fleet/log-poller";
import { startHistory } from "@/server/history/history";
import { askServices } from "@/server/http/answers";
import { createIncidents } from "@/server/incidents/incidents";
import { createMcpServer } from "@/server/mcp/server";
import type { ToolContext } from "@/server/mcp/tools";
import { FleetReader } from "@/server/queries/fleet-reader";
import { openStore } from "@/server/store/store";
import { askServer } from "./ask-server";
import { createLog } from "./log";
import { openFleet } from "./open-fleet";
import type { ClientOptions } from "./source-options";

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
  const store = await openStore();
  const history = await startHistory({ fleet, store, log, retention: config.retention });
  const incidents = createIncidents({ fleet, store, log, history, url: () => consoleUrl });
  const stopPolling = pollLogs(fleet, (error) => log.error({ err: error }, "Could not read the providers' logs"));
  fleet.start();

  const caller = operatorOfEverything("refloat");
  const askNow = askServices({
    fleet: new FleetReader(fleet),
    previewPlan: (query) => previewPlan(fleet, caller, query),
    history: { changes: (query) => history.changes(caller, query) },
    incidents: { list: (query) => incidents.list(caller, query), record: (id) => incidents.record(caller, id) },
  });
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
