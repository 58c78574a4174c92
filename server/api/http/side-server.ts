import { createServer, type IncomingHttpHeaders } from "node:http";
import { isIPv6 } from "node:net";
import type { Logger } from "pino";
import type { Metrics } from "@/server/features/metrics/metrics";
import type { StatusSite } from "@/server/features/status/status-site";
import { PROBES } from "./guards";
import type { HttpServer } from "./http-server";
import { listen } from "./listen";

interface SideServerOptions {
  host: string;
  port: number;
  /** The flag or the key that chooses the port. */
  setting: string;
  log: Pick<Logger, "error">;
  /** Set if this port also answers the probes. */
  isReady?: () => boolean;
}

type Respond = (path: string, headers: IncomingHttpHeaders) => Response | Promise<Response> | undefined;

/** A read-only port without sign-in. Next is not behind it, so no path can lead to the console. */
async function startSideServer(options: SideServerOptions, respond: Respond): Promise<HttpServer> {
  const { host, port, setting, log, isReady } = options;
  async function answer(method: string | undefined, path: string, headers: IncomingHttpHeaders): Promise<Response> {
    if (method !== "GET" && method !== "HEAD")
      return new Response("Method not allowed", { status: 405, headers: { allow: "GET, HEAD" } });
    if (isReady && PROBES.includes(path))
      return new Response(null, { status: path === "/healthz" || isReady() ? 200 : 503 });
    return (await respond(path, headers)) ?? new Response("Not found", { status: 404 });
  }

  const server = createServer(({ method, url = "", headers }, response) => {
    const send = async () => {
      const answered = await answer(method, url.split("?")[0] ?? "", headers);
      const body = await answered.text();
      response.writeHead(answered.status, Object.fromEntries(answered.headers)).end(body);
    };
    send().catch((error: unknown) => {
      log.error({ err: error }, "A request failed");
      response.writeHead(500).end();
    });
  });
  const boundPort = await listen(server, host, port, setting);
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${boundPort}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

/** This port has no configured name, and TLS ends at a proxy before it. */
function originOf({ host, "x-forwarded-proto": protocol }: IncomingHttpHeaders): string {
  return URL.parse(`${protocol === "https" ? "https" : "http"}://${host ?? ""}`)?.origin ?? "http://localhost";
}

/** A port that serves the status page and nothing else. */
export const startStatusServer = (options: SideServerOptions, site: StatusSite): Promise<HttpServer> =>
  startSideServer(options, (path, headers) =>
    path === "/"
      ? new Response(null, { status: 302, headers: { location: "status" } })
      : site.respond(path, originOf(headers), headers["if-none-match"]),
  );

export function startMetricsServer(options: SideServerOptions, metrics: Metrics): Promise<HttpServer> {
  metrics.addProcessMetrics();
  return startSideServer(options, (path) => (path === "/metrics" ? metrics.scrape() : undefined));
}
