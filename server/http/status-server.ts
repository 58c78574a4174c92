import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import type { Logger } from "pino";
import type { StatusSite } from "@/server/status/status-site";
import type { HttpServer } from "./http-server";
import { listen } from "./listen";

interface Options {
  host: string;
  port: number;
  site: StatusSite;
  log: Pick<Logger, "error">;
  /** Given where this is the process's only port, which must then answer its probes. */
  isReady?: () => boolean;
}

/** A port that serves the status page and nothing else. Next is not behind it, so no path can lead to the console. */
export async function startStatusServer({ host, port, site, log, isReady }: Options): Promise<HttpServer> {
  function answer(method: string | undefined, path: string, ifNoneMatch: string | undefined): Response {
    if (method !== "GET" && method !== "HEAD")
      return new Response("Method not allowed", { status: 405, headers: { allow: "GET, HEAD" } });
    if (path === "/") return new Response(null, { status: 302, headers: { location: "status" } });
    if (isReady && (path === "/healthz" || path === "/readyz"))
      return new Response(null, { status: path === "/healthz" || isReady() ? 200 : 503 });
    return site.respond(path, ifNoneMatch) ?? new Response("Not found", { status: 404 });
  }

  const server = createServer(({ method, url = "", headers }, response) => {
    const send = async () => {
      const answered = answer(method, url.split("?")[0] ?? "", headers["if-none-match"]);
      const body = await answered.text();
      response.writeHead(answered.status, Object.fromEntries(answered.headers)).end(body);
    };
    send().catch((error: unknown) => {
      log.error({ err: error }, "A request failed");
      response.writeHead(500).end();
    });
  });
  const boundPort = await listen(server, host, port);
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${boundPort}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
