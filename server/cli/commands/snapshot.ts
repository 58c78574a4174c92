import { quote } from "shlex";
import { count } from "@/lib/api/words";
import { RULE_IDS } from "@/lib/rules";
import { FleetReader } from "@/server/api/fleet-reader";
import { withSyncedFleet } from "@/server/cli/open-fleet";
import type { SourceOptions } from "@/server/cli/options";
import { printable } from "@/server/cli/terminal";
import type { Fleet } from "@/server/fleet/fleet";
import { pollersOf } from "@/server/fleet/log-poller";
import type { Capture } from "@/server/sources/dump/snapshot-format";
import { assertUnused, writeSnapshot } from "@/server/sources/dump/write-snapshot";
import { describeSource } from "./check";

interface SnapshotOptions extends SourceOptions {
  to: string;
}

/** The objects and settings that it takes to repeat the diagnosis. A dump keeps its own capture time. */
export const captureFleet = ({ sources, caches, diagnosis }: Fleet, now: number): Capture[] =>
  caches.map((cache) => {
    const { name, syncStatus } = cache;
    const { context, apiHost } = sources.find((source) => source.name === name) ?? {};
    const patience = Object.fromEntries(RULE_IDS.map((rule) => [rule, diagnosis.configuredPatience(rule, name)]));
    return {
      name,
      capturedAt: diagnosis.timeIn(name, now),
      context,
      apiHost,
      syncStatus,
      patience,
      objects: cache.all(),
      logs: cache.logs,
    };
  });

export async function snapshot(options: SnapshotOptions): Promise<void> {
  // Check the folder first, because reading the fleet may take minutes.
  await assertUnused(options.to);
  const { captures, sources } = await withSyncedFleet(options, async ({ fleet }) => {
    await Promise.all(pollersOf(fleet).map(({ poller }) => poller.poll(Date.now())));
    return {
      captures: captureFleet(fleet, Date.now()),
      sources: new FleetReader(fleet).view({ view: "fleet" }).managementClusters,
    };
  });
  await writeSnapshot(options.to, captures);
  const total = captures.reduce((sum, { objects }) => sum + objects.length, 0);
  const lines = [
    ...sources.map(describeSource),
    "",
    `Wrote ${count(total, "object")}. Diagnose them with: refloat check --snapshot ${printable(quote(options.to))}`,
    "They hold no Secret data, but they do hold names, addresses and messages. Read them before you share them.",
  ];
  process.stdout.write(`${lines.join("\n")}\n`);
}
