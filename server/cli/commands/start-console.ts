import type { Logger } from "pino";
import { startHttpServer, type HttpServer } from "@/server/api/http/http-server";
import { impersonation } from "@/server/auth/caller";
import { openAuthenticator } from "@/server/auth/open-authenticator";
import type { OpenFleet } from "@/server/cli/open-fleet";
import { startAlerts } from "@/server/features/alerts/alerts";
import { openReceivers } from "@/server/features/alerts/receiver";
import { ControllerLogs } from "@/server/features/findings/controller-logs";
import { startHistory } from "@/server/features/history/history";
import type { Metrics } from "@/server/features/metrics/metrics";
import { startActions } from "@/server/features/remedies/actions";
import { startUpgrades } from "@/server/features/rollouts/upgrade-keeper";
import type { MaintenanceKeeper } from "@/server/features/silences/maintenance";
import { SilenceKeeper } from "@/server/features/silences/silences";
import type { StatusSite } from "@/server/features/status/status-site";
import type { Store } from "@/server/store/store";

interface Options {
  host: string;
  port: number;
  allowWrites?: boolean;
  dev?: boolean;
}

interface Parts extends OpenFleet {
  store: Store;
  status: StatusSite;
  maintenance: MaintenanceKeeper;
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
  const { auth, publicUrl, retention } = config;
  const context = { fleet, store, log };
  const authenticator = await openAuthenticator({ auth, publicUrl, store, log });
  const receivers = await openReceivers(config.alerts);
  const settingsOf = (name: string) => sources.find(({ source }) => source.name === name)?.settings;
  const impersonate = impersonation((name) => settingsOf(name)?.impersonate);
  const allowsWrites = (name: string) => settingsOf(name)?.allowWrites ?? allowWrites;

  const history = await startHistory({ ...context, retention });
  const stopUpgrades = await startUpgrades({ ...context, retention });
  const silences = new SilenceKeeper(context);
  const actions = startActions({ ...context, allowsWrites, impersonate, onFinished: metrics.countRemedy });
  cleanUps.push(() => Promise.all([actions.stop(), silences.stop(), history.stop(), stopUpgrades()]));
  await silences.start();
  fleet.start();

  let isStopping = false;
  const isReady = () => !isStopping && fleet.isReady();
  const features = { actions, silences, maintenance, history, status, logs: new ControllerLogs(fleet) };
  const services = { ...context, ...features, authenticator, auth, publicUrl, impersonate, isReady };
  const server = await startHttpServer({ host, port, dev, services });
  cleanUps.push(startAlerts({ ...context, metrics, receivers, url: publicUrl ?? server.url }));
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
