import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { join } from "node:path";
import type { Logger } from "pino";
import { askServices } from "./answers";
import { findBasePath } from "./base-path";
import { isOwnHost, PROBES, refuseForeignHost } from "./host-guard";
import { listen } from "./listen";
import { isMalformedPath, refuseMalformedPath } from "./malformed-path";
import { startNextApp } from "./next-app";
import { packageRoot } from "./package-root";
import type { PeerHeader, UrlHeader } from "./peer-headers";
import { queryApi } from "./query-api";
import { setSecurityHeaders } from "./security-headers";
import { shareServices, type Services, type SharedServices } from "./services";
import { createStreamGuard } from "./stream-guard";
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
/** Room for a proxy's cookies and several hundred groups. */
const MAX_HEADER_BYTES = 64 * 1024;

export async function startHttpServer({ host, port, dev, services, log }: HttpServerOptions): Promise<HttpServer> {
  const basePath = findBasePath({ dev, publicUrl: services.publicUrl });
  const streams = createViewStreams(log);
  const readRuleReference = () => readFile(join(packageRoot(), "docs", "rules.md"), "utf8");
  const { authenticator, publicUrl } = services;
  // Without sign-in all callers share one name, so there is no limit on streams per caller.
  const guardStream = createStreamGuard(authenticator, publicUrl ? undefined : Infinity);
  const serveMcp: SharedServices["serveMcp"] = async (scoped, request, body) => {
    // Loaded on first use, because most consoles never need it.
    const { answerMcp } = await import("@/server/mcp/http");
    return answerMcp({ ask: askServices(scoped), consoleUrl: publicUrl ?? url, log }, request, body);
  };
  shareServices({ ...services, queryApi, streams, guardStream, log, readRuleReference, serveMcp });

  // Listening comes first, so that a taken port is reported at once. Early requests wait for Next.
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES });
  const boundPort = await listen(server, host, port);
  const urlHost = isIPv6(host) ? `[${host}]` : host;
  const url = `http://${urlHost}:${boundPort}${basePath}`;
  const starting = startNextApp({ host: urlHost, port: boundPort, dev, basePath });

  server.on("request", (request, response) => {
    if (!isOwnHost(request, publicUrl)) return refuseForeignHost(response, publicUrl);
    // Probes and port-forwards ask at the root, whatever base path the pages were built for.
    if (basePath && request.url === "/") return void response.writeHead(302, { location: basePath }).end();
    if (PROBES.includes(request.url ?? "")) request.url = basePath + request.url;
    if (isMalformedPath(request.url)) {
      if (!request.headers.accept?.includes("text/html")) return refuseMalformedPath(response);
      request.url = `${basePath}/no-such-page`;
    }
    request.headers["x-refloat-peer" satisfies PeerHeader] = request.socket.remoteAddress ?? "";
    request.headers["x-refloat-url" satisfies UrlHeader] = request.url;
    setSecurityHeaders(request, response, { dev });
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
      if (!isOwnHost(request, publicUrl)) return void socket.destroy();
      // closeAllConnections() skips an upgraded socket, and close() would wait for it.
      hotReloadSockets.add(socket.once("close", () => hotReloadSockets.delete(socket)));
      app.upgrade(request, socket, head);
    });
  }

  return {
    url,
    async close() {
      for (const socket of hotReloadSockets) socket.destroy();
      await stopListening();
      await app.close();
    },
  };
}
