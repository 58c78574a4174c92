import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "@/lib/api/duration";
import type { ClusterProgress, Upgrade } from "@/lib/api/upgrades";
import { count } from "@/lib/api/words";
import { seconds } from "@/lib/kube/time";
import { withAnswers } from "./ask";
import { describeFinding, type OutputOptions } from "./check";
import type { SourceOptions } from "./source-options";
import { printable, printJson } from "./terminal";

export interface WaitOptions extends SourceOptions, OutputOptions {
  cluster: string;
  on?: string;
  to?: string;
  /** In milliseconds. */
  timeout?: number;
}

const INTERVAL = seconds(1);
/** Each kind has a watch of its own, so a change that a controller has reported may not have arrived yet. */
const SETTLED_LOOKS = 4;

function describeUpgrade({ to, done, desired }: Upgrade): string {
  return `to ${to}${desired > 0 ? `, ${done} of ${count(desired, "Machine")}` : ""}`;
}

const describeState = ({ state, reason, upgrade }: ClusterProgress): string =>
  `${state}${upgrade ? ` (${describeUpgrade(upgrade)})` : ""}: ${reason}`;

function describeEnd({ at, upgrade }: ClusterProgress): string {
  if (!upgrade?.estimate) return "";
  const [low, high] = [upgrade.estimate.earliestAt, upgrade.estimate.latestAt].map((end) =>
    formatDuration(Date.parse(end) - Date.parse(at)),
  );
  return `. About ${low === high ? low : `${low} to ${high}`} left`;
}

/** Asks until there is an outcome or the time is up, and gives the last answer. It reports each change of step. */
export async function follow(
  look: () => Promise<ClusterProgress>,
  { deadline, interval }: { deadline: number; interval: number },
  report: (line: string) => void,
): Promise<{ progress: ClusterProgress; status: number }> {
  let [settledLooks, reported] = [0, ""];
  for (;;) {
    const progress = await look();
    const line = describeState(progress);
    if (line !== reported) report(`${progress.at} ${line}${describeEnd(progress)}`);
    reported = line;
    settledLooks = progress.state === "settled" ? settledLooks + 1 : 0;
    if (settledLooks >= SETTLED_LOOKS) return { progress, status: 0 };
    if (progress.state === "stuck") return { progress, status: 1 };
    // A cluster that has settled in time gets the moments that it takes to confirm that.
    if (progress.isDump || (Date.now() >= deadline && settledLooks === 0)) return { progress, status: 2 };
    await sleep(interval);
  }
}

export function wait({ cluster, on, to, timeout = Infinity, output, ...sources }: WaitOptions): Promise<number> {
  const deadline = Date.now() + timeout;
  return withAnswers(sources, async (ask) => {
    const lines = output === "json" ? process.stderr : process.stdout;
    const { progress, status } = await follow(
      () => ask("/api/v1/clusters/progress", { cluster, managementCluster: on, to }),
      { deadline, interval: INTERVAL },
      (line) => lines.write(`${printable(line)}\n`),
    );
    if (output === "json") printJson(progress);
    else
      for (const finding of progress.findings)
        process.stdout.write(`\n${describeFinding(finding, Date.parse(progress.at))}\n`);
    if (status !== 2) return status;
    throw new Error(
      progress.isDump
        ? "A dump never changes, so there is nothing to wait for"
        : `Timed out after ${formatDuration(timeout)}`,
    );
  });
}
