import { once } from "node:events";
import { demoWindow } from "@/lib/demo/settings";
import { isLoopbackHost } from "@/server/api/http/guards";
import { startMetricsServer, startStatusServer } from "@/server/api/http/side-server";
import { checkReferences } from "@/server/cli/config/check-references";
import { chooseDatabase } from "@/server/cli/config/choose-database";
import type { Config } from "@/server/cli/config/config-schema";
import { createLog } from "@/server/cli/log";
import { openFleet } from "@/server/cli/open-fleet";
import type { SourceOptions } from "@/server/cli/options";
import { keepClocks } from "@/server/features/history/recorders/clock-keeper";
import { createMetrics } from "@/server/features/metrics/metrics";
import { MaintenanceKeeper } from "@/server/features/silences/maintenance";
import { MaintenanceTable } from "@/server/features/silences/tables";
import { StatusKeeper, StatusSpans } from "@/server/features/status/status-keeper";
import { createStatusSite } from "@/server/features/status/status-site";
import { keepHeapTight } from "@/server/fleet/tune-v8";
import { pollLogs } from "@/server/fleet/log-poller";
import { watchDatabase } from "@/server/fleet/watch-database";
import { openStore } from "@/server/store/store";
import { startConsole } from "./start-console";

interface ServeOptions extends SourceOptions {
  host?: string;
  port?: number;
  metricsPort?: number;
  statusOnly?: boolean;
  allowWrites?: boolean;
  dataDir?: string;
  dev?: boolean;
}

const NOTICES = {
  live: undefined,
  demo: "This is the demo: its clusters and their history are invented.",
  dump: "This shows a dump, not a live fleet.",
};

function checkExposure({ auth, status }: Config, host: string, statusOnly = false): void {
  if (!auth && !statusOnly && !isLoopbackHost(host.includes(":") ? `[${host}]` : host)) {
    throw new Error(`Without sign-in the console listens on loopback only, and ${host} is not a loopback address`);
  }
  if (auth && !auth.public.includes("status") && (statusOnly || status.port !== undefined)) {
    throw new Error(
      `${statusOnly ? "--status-only" : "status.port"} serves the status page without sign-in, so auth.public must list it`,
    );
  }
}

export async function serve(options: ServeOptions): Promise<number> {
  keepHeapTight();
  const open = await openFleet(options);
  const { fleet, config } = open;
  const address = { host: options.host ?? config.host ?? "127.0.0.1", port: options.port ?? config.port ?? 3000 };
  checkExposure(config, address.host, options.statusOnly);
  const log = createLog();
  checkReferences(
    config,
    fleet.sources.map(({ name }) => name),
    log,
  );
  const stopping = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const sendsAlerts =
    !options.statusOnly && config.alerts.receivers.length > 0 && fleet.sources.some(({ mode }) => mode === "live");
  const database = await openStore({ ...chooseDatabase(options, config, fleet.sources), sendsAlerts });
  const store = database.of(fleet.sources);
  /** Run in reverse, also if a later part fails to start. */
  const cleanUps: (() => unknown)[] = [() => store.close(), () => fleet.stop(), watchDatabase(store, fleet, log)];
  try {
    cleanUps.push(await keepClocks({ fleet, store, log }));
    if (store.isInMemory && fleet.sources.every(({ mode }) => mode === "demo")) {
      const window = demoWindow(Date.now());
      await store.table(MaintenanceTable).add({ window, inMemory: window.managementClusters }, []);
    }
    const maintenance = new MaintenanceKeeper({ fleet, store, log });
    cleanUps.push(() => maintenance.stop());
    await maintenance.start();
    const keeper = new StatusKeeper({ fleet, spans: store.table(StatusSpans), settings: config.status, log });
    const notice = NOTICES[fleet.sources.find(({ mode }) => mode !== "live")?.mode ?? "live"];
    const site = createStatusSite({
      summary: () => keeper.summary(),
      isPublic: config.auth?.public.includes("status") ?? true,
      notice,
      publicUrl: config.status.publicUrl,
    });
    await keeper.start();
    cleanUps.push(() => keeper.stop());

    const { host, port } = config.status;
    if (port !== undefined && !options.statusOnly) {
      const statusServer = await startStatusServer({ host, port, setting: "status.port", log }, site);
      cleanUps.push(() => statusServer.close());
      console.log(`The status page is at ${statusServer.url}/status`);
    }
    const metrics = createMetrics(fleet);
    const metricsPort = options.metricsPort ?? config.metrics.port;
    let isServing = false;
    if (metricsPort !== undefined) {
      const at = { host: config.metrics.host, port: metricsPort, setting: "metrics.port" };
      const isReady = () => isServing && fleet.isReady();
      const metricsServer = await startMetricsServer({ ...at, log, isReady }, metrics);
      cleanUps.push(() => metricsServer.close());
      console.log(`Metrics are at ${metricsServer.url}/metrics`);
    }
    cleanUps.push(pollLogs(fleet, log));
    if (options.statusOnly) fleet.start();
    const server = options.statusOnly
      ? await startStatusServer({ ...address, setting: "--port", log, isReady: () => fleet.isReady() }, site)
      : await startConsole(
          { ...options, ...address },
          { ...open, store, status: site, maintenance, metrics, log, cleanUps },
        );
    cleanUps.push(() => server.close());
    if (!options.demo && fleet.sources[0]?.mode === "demo")
      console.log("No kubeconfig was found, so this is the demo fleet.");
    console.log(`Refloat is serving at ${server.url}`);
    isServing = true;
    await stopping;
    isServing = false;
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
  return 0;
}
