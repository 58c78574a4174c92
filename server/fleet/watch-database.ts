import type { Logger } from "pino";
import { seconds } from "@/lib/kube/time";
import { Deadline } from "@/server/sources/deadline";
import { causeOf } from "@/server/store/outage";
import type { Store } from "@/server/store/store";
import type { Fleet } from "./fleet";
import { Scheduler } from "./scheduler";

const INTERVAL = seconds(1);
/** A disk that hangs fails no statement. */
const PING_DEADLINE = seconds(5);
/** A small write may fit where a larger one does not. Those are tried again at least every 5 s, so this outlasts one round. */
const RECOVERY = seconds(6);

/**
 * Tells the pages, the metrics and the log when the database goes and comes back. It is down from the first statement
 * that fails, until a ping is stored and none has failed for a while. Returns its own clean-up.
 */
export function watchDatabase(store: Pick<Store, "ping" | "onOutage">, fleet: Fleet, log: Logger): () => Promise<void> {
  let failedAt = -Infinity;
  function fail(cause: unknown): void {
    failedAt = performance.now();
    if (!fleet.troubles.database) log.error({ cause: causeOf(cause) }, "The database is unavailable");
    fleet.setTrouble("database", true);
  }

  async function check(): Promise<void> {
    const deadline = new Deadline(PING_DEADLINE, () => fail(`no answer within ${PING_DEADLINE / 1000} s`));
    await store.ping().finally(() => deadline.cancel());
    if (!fleet.troubles.database || performance.now() - failedAt < RECOVERY) return;
    log.info("The database is back");
    fleet.setTrouble("database", false);
  }

  const stopListening = store.onOutage(fail);
  const scheduler = new Scheduler(fleet, log);
  scheduler.repeat("The database could not be checked", { every: INTERVAL }, () => check().catch(fail));
  return () => scheduler.stop().finally(stopListening);
}
