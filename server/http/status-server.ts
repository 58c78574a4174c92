import type { StatusSite } from "@/server/status/status-site";
import type { HttpServer } from "./http-server";
import { startSideServer, type SideServerOptions } from "./side-server";

/** A port that serves the status page and nothing else. */
export const startStatusServer = (options: SideServerOptions, site: StatusSite): Promise<HttpServer> =>
  startSideServer(options, (path, headers) =>
    path === "/"
      ? new Response(null, { status: 302, headers: { location: "status" } })
      : site.respond(path, headers["if-none-match"]),
  );
