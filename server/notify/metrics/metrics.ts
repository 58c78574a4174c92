import { collectDefaultMetrics, Counter, Gauge, Registry } from "prom-client";
import type { Action } from "@/lib/api/actions";
import { ACTION_RESULTS, REMEDY_LABELS } from "@/lib/api/vocabulary";
import manifest from "@/package.json";
import type { Fleet } from "@/server/fleet/fleet";
import { registerFleetMetrics } from "./fleet-metrics";
import { gauge } from "./gauge";

/** prom-client gives these gauges a counter's name, which promtool refuses. Each has a twin without the suffix. */
const MISNAMED = ["handles", "requests", "resources"].map((what) => `nodejs_active_${what}_total`);

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics(fleet: Fleet) {
  const registry = new Registry();
  const registers = [registry];
  registerFleetMetrics(registry, fleet);
  gauge(registry, { name: "refloat_build_info", help: "The version of Refloat.", labels: ["version"] }, () => [
    [{ version: manifest.version }, 1],
  ]);
  gauge(registry, { name: "refloat_database_up", help: "1 if the database stores what is written to it." }, () => [
    [{}, Number(fleet.troubles.database === undefined)],
  ]);

  const remedies = new Counter({
    name: "refloat_remedies_total",
    help: "Attempts to run a remedy on this replica, by how they ended.",
    labelNames: ["remedy", "result"],
    registers,
  });
  // Prometheus sees no increase in a series that starts at 1.
  for (const remedy of Object.keys(REMEDY_LABELS))
    for (const result of ACTION_RESULTS) if (result !== "running") remedies.inc({ remedy, result }, 0);

  const deliveries = new Counter({
    name: "refloat_alert_deliveries_total",
    help: "Requests to an alert receiver, each retry included.",
    labelNames: ["receiver", "result"],
    registers,
  });
  const failing = new Gauge({
    name: "refloat_alert_receiver_failing",
    help: "1 if a receiver has used up its retries, and taken nothing since.",
    labelNames: ["receiver"],
    registers,
  });
  const sender = new Gauge({ name: "refloat_alert_sender", help: "1 on the replica that sends alerts.", registers });

  return {
    countRemedy: ({ remedy, result }: Action) => remedies.inc({ remedy: remedy || "unknown", result }),
    forReceiver(receiver: string) {
      for (const result of ["delivered", "failed"]) deliveries.inc({ receiver, result }, 0);
      failing.set({ receiver }, 0);
      return (result: "delivered" | "failed", isFailing: boolean) => {
        deliveries.inc({ receiver, result });
        failing.set({ receiver }, Number(isFailing));
      };
    },
    setSender: (isSender: boolean) => sender.set(Number(isSender)),
    /** Its event-loop monitor costs a little, so it starts only once someone may scrape. */
    addProcessMetrics() {
      collectDefaultMetrics({ register: registry });
      for (const name of MISNAMED) registry.removeSingleMetric(name);
    },
    scrape: async () => new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } }),
  };
}
