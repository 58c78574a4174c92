import type { Logger } from "pino";
import { seconds } from "@/lib/kube/time";
import type { Fleet } from "@/server/fleet/fleet";
import { causeOf } from "./outage";
import type { Store } from "./store";

const INTERVAL = seconds(1);

/** Tells the pages, the metrics and the log when the database goes and comes back. Returns its own clean-up. */
export function watchDatabase(store: Store, fleet: Fleet, log: Logger): () => Promise<void> {
  async function check(): Promise<void> {
    const wasDown = fleet.troubles.database !== undefined;
    try {
      await store.ping();
      if (wasDown) log.info("The database is back");
      fleet.setTrouble("database", false);
    } catch (error) {
      if (!wasDown) log.error({ cause: causeOf((error as Error).cause ?? error) }, "The database is unavailable");
      fleet.setTrouble("database", true);
    }
  }

  let checking: Promise<void> | undefined;
  const timer = setInterval(() => {
    checking ??= check().finally(() => (checking = undefined));
  }, INTERVAL);
  return async () => {
    clearInterval(timer);
    await checking;
  };
}
