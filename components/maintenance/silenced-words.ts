import type { Severity } from "@/lib/api/vocabulary";

/** By the worst severity that a window silences. */
export const SILENCED_WORDS: Record<Severity, string> = {
  critical: "Silences critical findings too",
  warning: "Critical findings still page",
  info: "Silences only advisories",
};
