import type { FinishedQuery, FinishedResult } from "@/lib/api/upgrades";
import { seconds } from "@/lib/kube/time";
import type { Caller } from "@/server/auth/caller";
import { repeat, SerialQueue, whenSettled } from "@/server/fleet/background";
import type { HistoryContext } from "@/server/history/context";
import { MOST_LAG } from "@/server/history/finding-recorder";
import { warnOf } from "@/server/store/outage";
import { demoUpgrades } from "./demo-upgrades";
import { inspectAhead } from "./inspect-ahead";
import { listFinished } from "./list-finished";
import { UpgradeKeeper } from "./upgrade-keeper";

const INTERVAL = seconds(2);

/** What pages and routes may ask about past upgrades. Those under way are a query. */
export interface Upgrades {
  finished(caller: Caller, query: FinishedQuery): Promise<FinishedResult>;
}

/** Start it before the fleet. */
export async function startUpgrades(context: HistoryContext): Promise<Upgrades & { stop(): Promise<void> }> {
  const { fleet, store, log, retention } = context;
  // A dump or the demo starts afresh each time, and so do its upgrades.
  for (const { name, mode } of fleet.sources) {
    if (mode !== "live") await store.upgrades.forgetInMemory(name);
    if (mode === "demo")
      await store.upgrades.save(
        demoUpgrades(name, Date.now()).map((record) => ({ record, inMemory: true })),
        Date.now(),
      );
  }
  const keeper = new UpgradeKeeper(context);
  await keeper.load(Date.now());

  const warn = warnOf(log, "Upgrades could not be recorded");
  const prune = () => store.upgrades.prune(Math.max(0, Date.now() - retention));
  // In turn, so that a load cannot bring back a record that a save has just replaced.
  const turns = new SerialQueue();
  const look = whenSettled(fleet, () => {
    try {
      keeper.advance(Date.now());
    } catch (error) {
      warn(error);
    }
  });
  function record(): Promise<void> {
    look.request();
    return turns.take(() => keeper.save(Date.now()));
  }
  const stopping = new AbortController();
  const stops = [
    repeat(INTERVAL, record, warn),
    repeat(
      INTERVAL,
      () => inspectAhead(fleet.diagnosis, stopping.signal),
      warnOf(log, "Upgrade readiness could not be checked"),
    ),
    repeat(MOST_LAG, () => turns.take(() => keeper.load(Date.now()).then(prune)), warn),
  ];

  return {
    finished: ({ scope }, query) => listFinished(context, scope, query),
    async stop() {
      stopping.abort();
      await Promise.all(stops.map((stop) => stop()));
      await record().catch(warn);
      look.stop();
    },
  };
}
