import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { packageRoot } from "./package-root";

const DEV_EXIT_MS = 1000;

export interface NextApp {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Serves hot reloading, the only WebSocket. */
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): Promise<void>;
}

export async function startNextApp({
  host,
  port,
  dev,
}: {
  host: string;
  port: number;
  dev: boolean;
}): Promise<NextApp> {
  const dir = packageRoot();
  if (!dev && !existsSync(join(dir, ".next", "BUILD_ID"))) {
    throw new Error(`The pages are not built. Run "npm run build" in ${dir}.`);
  }

  // Next and React read these as they load.
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: dev ? "development" : "production" });
  const { default: next } = await import("next");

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
