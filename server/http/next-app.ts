import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import type Next from "next";
import { packageRoot, webRoot } from "./package-root";

const DEV_EXIT_MS = 1000;

export interface NextApp {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Serves hot reloading, the only WebSocket. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): Promise<void>;
}

interface Options {
  host: string;
  port: number;
  dev: boolean;
  basePath: string;
}

/** A standalone build cannot load next.config.mjs. Its own server.js passes the config in the same way. */
function builtConfig(): string {
  const built = readFileSync(join(webRoot(), ".next", "required-server-files.json"), "utf8");
  return JSON.stringify((JSON.parse(built) as { config: unknown }).config);
}

export async function startNextApp({ host, port, dev, basePath }: Options): Promise<NextApp> {
  // Next, its config and React read these as they load.
  Object.assign(process.env, {
    NEXT_TELEMETRY_DISABLED: "1",
    NODE_ENV: dev ? "development" : "production",
    REFLOAT_BASE_PATH: basePath,
  });
  const dir = dev ? packageRoot() : webRoot();
  if (!dev) process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = builtConfig();
  const next = createRequire(join(dir, "package.json"))("next") as typeof Next;

  // Next listens for upgrades on the server that it is given. On the real one it would bypass the Host check.
  const upgrades = createServer();
  const app = next({ dir, dev, hostname: host, port, httpServer: upgrades });
  await app.prepare();
  return {
    handle: app.getRequestHandler(),
    upgrade: (...upgrade) => upgrades.emit("upgrade", ...upgrade),
    async close() {
      await app.close();
      // The compiler's file watchers cannot be closed, and would keep the process alive for good.
      if (dev) setTimeout(() => process.exit(), DEV_EXIT_MS).unref();
    },
  };
}
