import type { Logger } from "pino";
import { seconds } from "@/lib/kube/time";
import { repeat } from "@/server/fleet/background";
import type { Fleet } from "@/server/fleet/fleet";
import { causeOf } from "./outage";
import type { Store } from "./store";

const INTERVAL = seconds(1);

/** Tells the pages, the metrics and the log when the database goes and comes back. Returns its own clean-up. */
export function watchDatabase(store: Store, fleet: Fleet, log: Logger): () => Promise<void> {
  async function check(): Promise<void> {
    await store.ping();
    if (fleet.troubles.database) log.info("The database is back");
    fleet.setTrouble("database", false);
  }

  return repeat(INTERVAL, check, (error) => {
    if (!fleet.troubles.database)
      log.error({ cause: causeOf((error as Error).cause ?? error) }, "The database is unavailable");
    fleet.setTrouble("database", true);
  });
}
