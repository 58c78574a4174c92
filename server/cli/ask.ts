import type { Ask } from "@/lib/api/ask";
import { minutes } from "@/lib/kube/time";
import { pollersOf } from "@/server/fleet/log-poller";
import { askFleet } from "@/server/http/answers";
import { FleetReader } from "@/server/queries/fleet-reader";
import { askServer } from "./ask-server";
import { withSyncedFleet } from "./open-fleet";
import type { ClientOptions } from "./source-options";

/** Answers for as long as `work` runs: from the Refloat at `--server`, or else from the fleet that the options describe. */
export function withAnswers<Result>(options: ClientOptions, work: (ask: Ask) => Promise<Result>): Promise<Result> {
  if (options.server !== undefined) return work(askServer(options.server));
  return withSyncedFleet(options, ({ fleet }) => {
    const ask = askFleet(new FleetReader(fleet));
    const logs = pollersOf(fleet);
    let logsReadAt = -Infinity;
    return work(async (path, input) => {
      if (Date.now() - logsReadAt > minutes(1)) {
        logsReadAt = Date.now();
        await Promise.all(logs.map(({ poller }) => poller.poll(Date.now())));
      }
      await fleet.whenCaughtUp();
      return ask(path, input);
    });
  });
}
