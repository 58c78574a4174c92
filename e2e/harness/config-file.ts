import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { loadConfig } from "@/server/cli/config/load-config";

/** `load` reads text as refloat.yaml, in a folder that goes when the test file ends. */
export function scratchConfig() {
  const folder = mkdtempSync(join(tmpdir(), "refloat-config-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  function load(text: string | Buffer) {
    writeFileSync(join(folder, "refloat.yaml"), text);
    return loadConfig(join(folder, "refloat.yaml"));
  }
  return { folder, load };
}
