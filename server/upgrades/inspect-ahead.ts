import { setImmediate as nextTurn } from "node:timers/promises";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { inspect } from "@/lib/upgrades/readiness";

/** It lets other work run after this many milliseconds. */
const SLICE = 10;

/**
 * Inspects the clusters that have changed since the last time. A query cannot pause, so one that had to inspect a
 * whole fleet would hold up the server for seconds.
 */
export async function inspectAhead(diagnosis: DiagnosisResults, signal?: AbortSignal): Promise<void> {
  let pauseAt = performance.now() + SLICE;
  for (const summary of diagnosis.clusters()) {
    if (signal?.aborted) return;
    // Until then the first diagnosis needs the time more.
    if (diagnosis.hasDiagnosed(summary.managementCluster)) inspect(diagnosis, summary);
    if (performance.now() < pauseAt) continue;
    await nextTurn();
    pauseAt = performance.now() + SLICE;
  }
}
