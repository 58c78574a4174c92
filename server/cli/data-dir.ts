import envPaths from "env-paths";
import type { Source } from "@/server/sources/source";

/** None for dumps and the demo: a rehearsal does not belong in the real audit log. */
export const defaultDataDir = (sources: readonly Source[]): string | undefined =>
  sources.some(({ mode }) => mode === "live") ? envPaths("refloat", { suffix: "" }).data : undefined;
