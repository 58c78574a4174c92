import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder of the checkout, or of the installed package. */
export function packageRoot(folder = dirname(fileURLToPath(import.meta.url))): string {
  const isRoot = existsSync(join(folder, "next.config.mjs")) || dirname(folder) === folder;
  return isRoot ? folder : packageRoot(dirname(folder));
}

/** The built pages, with the part of Next that serves them. */
export const webRoot = (): string => join(packageRoot(), "dist", "web");
