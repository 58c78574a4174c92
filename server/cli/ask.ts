// Commands that print only what a public route answers, so that it does not matter to them who computes it.
import { toJson } from "@/lib/api/json";
import type { ClusterProgress, ReadinessResult } from "@/lib/api/upgrades";
import { minutes } from "@/lib/kube/time";
import { pollersOf } from "@/server/fleet/log-poller";
import { queryApi } from "@/server/http/query-api";
import type { InputOf } from "@/server/queries";
import { FleetReader } from "@/server/queries/fleet-reader";
import { withSyncedFleet } from "./open-fleet";
import type { SourceOptions } from "./source-options";

/** By path: a route's parameters and its answer. */
interface Routes {
  "/api/v1/upgrades/readiness": { input: InputOf<"upgradeReadiness">; answer: ReadinessResult };
  "/api/v1/clusters/progress": { input: InputOf<"progress">; answer: ClusterProgress };
}

/** It rejects with the route's refusal. */
export type Ask = <Path extends keyof Routes>(
  path: Path,
  input: Routes[Path]["input"],
) => Promise<Routes[Path]["answer"]>;

function askReader(reader: FleetReader, path: string, input: object): unknown {
  const given = Object.entries(input).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  const request = new Request(`http://localhost${path}?${new URLSearchParams(given).toString()}`);
  return JSON.parse(toJson(queryApi.routeAt(path)?.(reader, request)));
}

/** Reads the fleet that the options describe, and answers from it for as long as `work` runs. */
export function withAnswers<Result>(options: SourceOptions, work: (ask: Ask) => Promise<Result>): Promise<Result> {
  return withSyncedFleet(options, ({ fleet }) => {
    const reader = new FleetReader(fleet);
    const logs = pollersOf(fleet);
    let logsReadAt = -Infinity;
    return work(async <Path extends keyof Routes>(path: Path, input: object) => {
      if (Date.now() - logsReadAt > minutes(1)) {
        logsReadAt = Date.now();
        await Promise.all(logs.map(({ poller }) => poller.poll(Date.now())));
      }
      await fleet.until(() => fleet.diagnosis.isSettled);
      return askReader(reader, path, input) as Routes[Path]["answer"];
    });
  });
}
