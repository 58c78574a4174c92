import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { join } from "node:path";
import type { Logger } from "pino";
import { isLoopbackHost, refuseForeignHost } from "./host-guard";
import { listen } from "./listen";
import { startNextApp } from "./next-app";
import { packageRoot } from "./package-root";
import { shareServices, type Services } from "./services";
import { createViewStreams } from "./view-streams";

export interface HttpServerOptions {
  host: string;
  /** 0 picks a free one. */
  port: number;
  /** Compiles pages on demand and reloads them as they are edited. */
  dev: boolean;
  services: Services;
  log: Logger;
}

export interface HttpServer {
  url: string;
  close(): Promise<void>;
}

/** How long requests in flight may take to finish once the server is closing. */
const GRACE_MS = 500;

export async function startHttpServer({ host, port, dev, services, log }: HttpServerOptions): Promise<HttpServer> {
  const streams = createViewStreams(log);
  const readRuleReference = () => readFile(join(packageRoot(), "docs", "rules.md"), "utf8");
  shareServices({ ...services, streams, log, readRuleReference });

  // Listening comes first, so that a taken port is reported at once. Early requests wait for Next.
  const server = createServer();
  const boundPort = await listen(server, host, port);
  const urlHost = isIPv6(host) ? `[${host}]` : host;
  const starting = startNextApp({ host: urlHost, port: boundPort, dev });

  server.on("request", (request, response) => {
    if (!isLoopbackHost(request.headers.host)) return refuseForeignHost(response);
    response.setHeader("x-content-type-options", "nosniff");
    starting
      .then((app) => app.handle(request, response))
      .catch((error: unknown) => {
        log.error({ err: error }, "A request failed");
        response.destroy();
      });
  });

  async function stopListening(): Promise<void> {
    streams.close();
    const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
    await new Promise((resolve) => server.close(resolve));
    clearTimeout(deadline);
  }

  const app = await starting.catch(async (error: unknown) => {
    await stopListening();
    throw error;
  });

  const hotReloadSockets = new Set<Duplex>();
  if (dev) {
    server.on("upgrade", (request, socket, head) => {
      if (!isLoopbackHost(request.headers.host)) return void socket.destroy();
      // The server lets go of an upgraded socket, yet waits for it when closing.
      hotReloadSockets.add(socket.once("close", () => hotReloadSockets.delete(socket)));
      app.upgrade(request, socket, head);
    });
  }

  return {
    url: `http://${urlHost}:${boundPort}`,
    async close() {
      for (const socket of hotReloadSockets) socket.destroy();
      await stopListening();
      await app.close();
    },
  };
}
