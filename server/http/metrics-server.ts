import type { Metrics } from "@/server/notify/metrics/metrics";
import type { HttpServer } from "./http-server";
import { startSideServer, type SideServerOptions } from "./side-server";

export function startMetricsServer(options: SideServerOptions, metrics: Metrics): Promise<HttpServer> {
  metrics.addProcessMetrics();
  return startSideServer(options, (path) => (path === "/metrics" ? metrics.scrape() : undefined));
}
