import type { Logger } from "pino";
import { startActions } from "@/server/actions/actions";
import { impersonation } from "@/server/auth/impersonation";
import { returnUrl } from "@/server/auth/oidc/return-url";
import { openAuthenticator } from "@/server/auth/open-authenticator";
import { startHistory } from "@/server/history/history";
import { callerServices } from "@/server/http/caller-services";
import { startHttpServer, type HttpServer } from "@/server/http/http-server";
import { createIncidents } from "@/server/incidents/incidents";
import { startAlerts } from "@/server/notify/alerts/alerts";
import { openReceivers } from "@/server/notify/alerts/receiver";
import type { Metrics } from "@/server/notify/metrics/metrics";
import type { Maintenance } from "@/server/silences/maintenance";
import { SilenceKeeper } from "@/server/silences/silences";
import type { StatusSite } from "@/server/status/status-site";
import type { Store } from "@/server/store/store";
import { createTokens } from "@/server/tokens/tokens";
import { startUpgrades } from "@/server/upgrades/upgrades";
import type { OpenFleet } from "./open-fleet";

interface Options {
  host: string;
  port: number;
  allowWrites?: boolean;
  dev?: boolean;
}

interface Parts extends OpenFleet {
  store: Store;
  status: StatusSite;
  maintenance: Maintenance;
  metrics: Metrics;
  log: Logger;
  /** Each service that is started adds a function here that stops it. */
  cleanUps: (() => unknown)[];
}

/** Starts the fleet too, once the services that must see its first change are listening. */
export async function startConsole(
  { host, port, allowWrites = false, dev = false }: Options,
  parts: Parts,
): Promise<HttpServer> {
  const { fleet, config, sources, store, status, maintenance, metrics, log, cleanUps } = parts;
  const authenticator = await openAuthenticator({ auth: config.auth, publicUrl: config.publicUrl, store, log });
  const tokens = createTokens({ auth: config.auth, store, log });
  const receivers = await openReceivers(config.alerts);
  const settingsOf = (name: string) => sources.find(({ source }) => source.name === name)?.settings;
  const impersonate = impersonation((name) => settingsOf(name)?.impersonate);
  const allowsWrites = (name: string) => settingsOf(name)?.allowWrites ?? allowWrites;
  const history = await startHistory({ fleet, store, log, retention: config.retention });
  const upgrades = await startUpgrades({ fleet, store, log, retention: config.retention });
  const silences = new SilenceKeeper({ fleet, store, log });
  const actions = startActions({ fleet, store, log, allowsWrites, impersonate, onFinished: metrics.countRemedy });
  cleanUps.push(() => Promise.all([actions.stop(), silences.stop(), history.stop(), upgrades.stop()]));
  await silences.start();
  fleet.start();
  const url = (): string => config.publicUrl ?? server.url;
  const incidents = createIncidents({ fleet, store, log, history, url });
  let isStopping = false;
  const services = {
    authenticator,
    servicesFor: callerServices({
      fleet,
      actions,
      silences,
      maintenance,
      history,
      incidents,
      upgrades,
      tokens,
      impersonate,
    }),
    open: {
      isReady: () => !isStopping && fleet.isReady(),
      hasDatabase: () => fleet.troubles.database === undefined,
      isDatabaseInMemory: store.isInMemory,
      returnUrl: (wanted: string | null) => (config.publicUrl ? returnUrl(wanted, config.publicUrl) : "/"),
    },
    publicUrl: config.publicUrl,
    publicFeatures: config.auth?.public ?? [],
    status,
  };
  const server = await startHttpServer({ host, port, dev, services, log });

  cleanUps.push(startAlerts({ fleet, store, log, metrics, receivers, url: url() }));
  return {
    ...server,
    async close() {
      isStopping = true;
      // The server stays up meanwhile, so that whoever started a remedy learns how it ended.
      await actions.stop();
      await server.close();
    },
  };
}
