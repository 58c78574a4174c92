import type { ApiServer } from "@/e2e/harness/api-server";
import { benchCluster } from "./fleet";
import { SITE } from "./live-fleet";

const WRITES_PER_SECOND = 100;
/** So that a slow API server is not buried. The rate that was reached is reported. */
const MOST_IN_FLIGHT = 12;

/** Writes to Machines' statuses all over the fleet. The result stops that, and gives the writes per second. */
export function startChurn(server: ApiServer, clusters: number): () => number {
  const targets = Array.from(
    { length: clusters - 1 },
    (_, index) => benchCluster(index + 1, SITE, 0).worker(1).machine,
  );
  const start = performance.now();
  let [sent, answered] = [0, 0];
  const timer = setInterval(() => {
    const due = ((performance.now() - start) / 1000) * WRITES_PER_SECOND;
    for (
      let target;
      sent < due && sent - answered < MOST_IN_FLIGHT && (target = targets[sent % targets.length]);
      sent++
    ) {
      server.patchStatus(target, { lastUpdated: new Date().toISOString() }).then(() => answered++, console.error);
    }
  }, 10);
  return () => {
    clearInterval(timer);
    return Math.round(answered / ((performance.now() - start) / 1000));
  };
}
