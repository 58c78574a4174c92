import { minutes } from "@/lib/kube/time";
import { FleetReader } from "@/server/api/fleet-reader";
import { askInProcess } from "@/server/api/perform";
import { QUERY_OPERATIONS } from "@/server/api/query-routes";
import type { Ask } from "@/server/features/operations";
import { pollersOf } from "@/server/fleet/log-poller";
import { withSyncedFleet } from "./open-fleet";
import type { ClientOptions } from "./options";

/** Answers for as long as `work` runs: from the Refloat at `--server`, or else from the fleet that the options describe. */
export async function withAnswers<Result>(
  options: ClientOptions,
  work: (ask: Ask) => Promise<Result>,
): Promise<Result> {
  // A dump does not pay for loading the HTTP client and its proxy agents.
  if (options.server !== undefined) return work((await import("./ask-server")).askServer(options.server));
  return withSyncedFleet(options, ({ fleet }) => {
    const ask = askInProcess(QUERY_OPERATIONS, { reader: new FleetReader(fleet) });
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

/** Asks again while workload clusters are being read. An answer that leaves as many unread as the last ends that. */
export async function askUntilRead<Answer extends { reading: number }>(ask: () => Promise<Answer>): Promise<Answer> {
  let answer = await ask();
  for (let before = Infinity; answer.reading > 0 && answer.reading < before;) {
    before = answer.reading;
    answer = await ask();
  }
  return answer;
}
