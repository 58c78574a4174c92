import { existsSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Duplex } from "node:stream";
import { fileURLToPath } from "node:url";
import type Next from "next";

/** The folder of the checkout, or of the installed package. */
export function packageRoot(folder = dirname(fileURLToPath(import.meta.url))): string {
  const isRoot = existsSync(join(folder, "next.config.mjs")) || dirname(folder) === folder;
  return isRoot ? folder : packageRoot(dirname(folder));
}

/** The built pages, with the part of Next that serves them. */
const webRoot = (): string => join(packageRoot(), "dist", "web");

function builtBasePath(): string {
  const build = join(webRoot(), ".next");
  if (!existsSync(join(build, "BUILD_ID")))
    throw new Error(`The pages are not built. Run "npm run build" in ${packageRoot()}.`);
  return (JSON.parse(readFileSync(join(build, "routes-manifest.json"), "utf8")) as { basePath: string }).basePath;
}

/** The path that the console is served under, such as "/refloat", or "". The build fixes it, so settings must agree. */
export function findBasePath({ dev, publicUrl }: { dev: boolean; publicUrl: string | undefined }): string {
  const fromEnvironment = process.env.REFLOAT_BASE_PATH;
  const basePath = dev ? (fromEnvironment ?? "") : builtBasePath();
  const wanted = {
    REFLOAT_BASE_PATH: fromEnvironment,
    publicUrl: publicUrl?.slice(new URL(publicUrl).origin.length),
  };
  for (const [setting, path = basePath] of Object.entries(wanted)) {
    if (path === basePath) continue;
    throw new Error(
      `${setting} has the path ${path || "/"}, but the pages are built for ${basePath || "/"}. ` +
        `Change it, or build again with REFLOAT_BASE_PATH="${path}".`,
    );
  }
  return basePath;
}

const DEV_EXIT_MS = 1000;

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

export async function startNextApp({ host, port, dev, basePath }: Options) {
  // Next and its config read these as they load.
  Object.assign(process.env, {
    NEXT_TELEMETRY_DISABLED: "1",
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
    /** Serves hot reloading, the only WebSocket. */
    upgrade: (...upgrade: [IncomingMessage, Duplex, Buffer]) => upgrades.emit("upgrade", ...upgrade),
    async close() {
      await app.close();
      // The compiler's file watchers cannot be closed, and would keep the process alive for good.
      if (dev) setTimeout(() => process.exit(), DEV_EXIT_MS).unref();
    },
  };
}
