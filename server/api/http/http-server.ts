import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { PEER_HEADER, URL_HEADER } from "@/server/api/admission";
import { Gateway } from "@/server/api/gateway";
import { operationsAt } from "@/server/api/operations";
import type { Services } from "@/server/api/services";
import { createStreamGuard } from "@/server/api/stream-guard";
import { createViewStreams } from "@/server/api/view-streams";
import {
  isMalformedPath,
  isOwnHost,
  PROBES,
  refuseForeignHost,
  refuseMalformedPath,
  setSecurityHeaders,
} from "./guards";
import { listen } from "./listen";
import { findBasePath, packageRoot, startNextApp } from "./next-app";

interface HttpServerOptions {
  host: string;
  /** 0 picks a free one. */
  port: number;
  /** Compiles pages on demand and reloads them as they are edited. */
  dev: boolean;
  services: Services;
}

export interface HttpServer {
  url: string;
  close(): Promise<void>;
}

/** How long requests in flight may take to finish once the server is closing. */
const GRACE_MS = 500;
/** Room for a proxy's cookies and several hundred groups. */
const MAX_HEADER_BYTES = 64 * 1024;

/** Next has one route for all operations, under /api. The few paths outside it, such as /healthz, are sent there too. */
function underApi(url = "", basePath: string): string {
  const rest = url.startsWith(basePath) ? url.slice(basePath.length) : "";
  const isOutside = !rest.startsWith("/api/") && operationsAt(rest.split("?")[0] ?? "").size > 0;
  return isOutside ? `${basePath}/api${rest}` : url;
}

export async function startHttpServer({ host, port, dev, services }: HttpServerOptions): Promise<HttpServer> {
  const { authenticator, publicUrl, log } = services;
  const basePath = findBasePath({ dev, publicUrl });
  const streams = createViewStreams(log);
  // Without sign-in all callers share one name, so there is no limit on streams per caller.
  const guardStream = createStreamGuard(authenticator, publicUrl ? undefined : Infinity);
  // Listening comes first, so that a taken port is reported at once. Early requests wait for Next.
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES });
  const boundPort = await listen(server, host, port);
  const urlHost = isIPv6(host) ? `[${host}]` : host;
  const url = `http://${urlHost}:${boundPort}${basePath}`;
  const rulesPath = join(packageRoot(), "docs", "rules.md");
  new Gateway({ ...services, basePath, rulesPath, streams, guardStream, consoleUrl: publicUrl ?? url }).share();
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
    request.headers[PEER_HEADER] = request.socket.remoteAddress ?? "";
    request.headers[URL_HEADER] = request.url;
    request.url = underApi(request.url, basePath);
    setSecurityHeaders(request, response, dev);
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
