import envPaths from "env-paths";
import type { Source } from "@/server/sources/source";
import type { StoreSettings } from "@/server/store/store";
import type { Config } from "./config-schema";

/** The flag, then the environment, then the config. A URL has no flag, because others can read a command line. */
export function chooseDatabase(
  flags: { dataDir?: string },
  config: Config,
  sources: readonly Pick<Source, "mode">[],
  env = process.env,
): StoreSettings {
  const databaseUrl = env.REFLOAT_DATABASE_URL?.trim() ?? config.databaseUrl;
  // Falling back would give each replica a lock table and an audit log of its own.
  if (databaseUrl === "") throw new Error("REFLOAT_DATABASE_URL is set, but empty");
  if (databaseUrl && flags.dataDir) throw new Error("--data-dir chooses SQLite, but a database URL is set too");
  if (databaseUrl) return { databaseUrl };
  // None for dumps and the demo: a rehearsal does not belong in the real audit log.
  const isLive = sources.some(({ mode }) => mode === "live");
  return {
    dataDir: flags.dataDir ?? config.dataDir ?? (isLive ? envPaths("refloat", { suffix: "" }).data : undefined),
  };
}
