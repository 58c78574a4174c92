import { once } from "node:events";
import { pino } from "pino";
import { startActions } from "@/server/actions/actions";
import { personas } from "@/server/auth/impersonation";
import { startHistory } from "@/server/history/history";
import { callerServices } from "@/server/http/caller-services";
import { isLoopbackHost } from "@/server/http/host-guard";
import { startHttpServer } from "@/server/http/http-server";
import { SilenceKeeper } from "@/server/silences/silences";
import { openStore } from "@/server/store/store";
import { defaultDataDir } from "./data-dir";
import { openAuthenticator } from "./open-authenticator";
import { openFleet } from "./open-fleet";
import type { SourceOptions } from "./source-options";

export interface ServeOptions extends SourceOptions {
  host?: string;
  port?: number;
  allowWrites?: boolean;
  dataDir?: string;
  dev?: boolean;
}

export async function serve(options: ServeOptions): Promise<number> {
  const { fleet, config, sources } = await openFleet(options);
  const host = options.host ?? config.host ?? "127.0.0.1";
  if (!config.auth && !isLoopbackHost(host.includes(":") ? `[${host}]` : host)) {
    throw new Error(`Without sign-in the console listens on loopback only, and ${host} is not a loopback address`);
  }
  const log = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  const store = await openStore({ dataDir: options.dataDir ?? config.dataDir ?? defaultDataDir(fleet.sources) });
  const authenticator = await openAuthenticator(config, store, log);
  const settingsOf = (name: string) => sources.find(({ source }) => source.name === name)?.settings;
  const personaOf = personas((name) => settingsOf(name)?.impersonate);
  const allowsWrites = (name: string) => settingsOf(name)?.allowWrites ?? options.allowWrites ?? false;
  const history = await startHistory({ fleet, store, log, retention: config.retention });
  const silences = new SilenceKeeper({ fleet, store, log });
  const actions = startActions({ fleet, store, log, allowsWrites, personaOf });
  const stopping = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  try {
    await silences.start();
    fleet.start();
    const port = options.port ?? config.port ?? 3000;
    const services = {
      authenticator,
      servicesFor: callerServices({ fleet, actions, silences, history, personaOf }),
      open: { isReady: () => fleet.isReady() },
      publicUrl: config.publicUrl,
      publicFeatures: config.auth?.public ?? [],
    };
    const server = await startHttpServer({ host, port, dev: options.dev ?? false, services, log });
    if (!options.demo && fleet.sources[0]?.mode === "demo")
      console.log("No kubeconfig was found, so this is the demo fleet.");
    console.log(`Refloat is serving at ${server.url}`);
    await stopping;
    await server.close();
  } finally {
    await Promise.all([actions.stop(), silences.stop(), history.stop()]);
    fleet.stop();
    await store.close();
  }
  return 0;
}
