import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "@/lib/api/duration";
import type { ClusterProgress, Upgrade } from "@/lib/api/rollouts";
import { count } from "@/lib/api/words";
import { seconds } from "@/lib/kube/time";
import { NODE_VERSIONS } from "@/lib/upgrades/progress";
import { withAnswers } from "@/server/cli/ask";
import type { ClientOptions } from "@/server/cli/options";
import { printable, printJson } from "@/server/cli/terminal";
import { describeFinding, type OutputOptions } from "./check";
import type { GateOptions } from "./gate";

export interface WaitOptions extends ClientOptions, OutputOptions, GateOptions {
  cluster: string;
  on?: string;
  to?: string;
  /** In milliseconds. */
  timeout?: number;
}

const INTERVAL = seconds(1);
/** Each kind has a watch of its own, so a change that a controller has reported may not have arrived yet. */
const SETTLED_LOOKS = 4;
/** A first look takes a fault without a timestamp for old. It may be a spec that was applied a moment ago. */
const UNDATED_LOOKS = 30;
/** Steps change every few seconds, which would flood a pipeline's log. */
const LOOKS_BETWEEN_STEPS = 15;

const EXIT_STATUS = { settled: 0, stuck: 1, changing: 2, unchecked: 2, unknown: 2 };

function describeTarget({ to, done, desired }: Upgrade): string {
  return `to ${to}${desired > 0 ? `, ${done} of ${count(desired, "Machine")}` : ""}`;
}

const describeState = ({ state, reason, upgrade }: ClusterProgress): string =>
  `${state}${upgrade ? ` (${describeTarget(upgrade)})` : ""}: ${reason}`;

function describeEnd({ at, upgrade }: ClusterProgress): string {
  if (!upgrade?.estimate) return "";
  const [low, high] = [upgrade.estimate.earliestAt, upgrade.estimate.latestAt].map((end) =>
    formatDuration(Date.parse(end) - Date.parse(at)),
  );
  return `. About ${low === high ? low : `${low} to ${high}`} left`;
}

function looksToConfirm({ state, findings }: ClusterProgress): number {
  if (state === "settled" || state === "unchecked") return SETTLED_LOOKS;
  if (state !== "stuck") return Infinity;
  return findings.length > 0 && findings.every(({ sinceIsLowerBound }) => sinceIsLowerBound) ? UNDATED_LOOKS : 1;
}

/** Asks until there is an outcome or the time is up, and gives the last answer. */
export async function follow(
  look: () => Promise<ClusterProgress>,
  { deadline, interval }: { deadline: number; interval: number },
  report: (line: string) => void,
): Promise<{ progress: ClusterProgress; status: number }> {
  let last: ClusterProgress | undefined;
  let [looksInState, looksSinceReport, reported] = [0, 0, ""];
  for (;;) {
    const progress = await look();
    const { state, upgrade, isDump } = progress;
    looksInState = state === last?.state ? looksInState + 1 : 1;
    const isMilestone = state !== last?.state || upgrade?.done !== last.upgrade?.done;
    const line = describeState(progress);
    if (line !== reported && (++looksSinceReport >= LOOKS_BETWEEN_STEPS || isMilestone)) {
      report(`${progress.at} ${line}${describeEnd(progress)}`);
      [reported, looksSinceReport] = [line, 0];
    }
    last = progress;

    const status = EXIT_STATUS[state];
    // A cluster that has settled in time gets the moments that it takes to confirm that.
    const isOver = state !== "settled" && (isDump || Date.now() >= deadline);
    if (isOver || looksInState >= looksToConfirm(progress)) return { progress, status };
    await sleep(interval);
  }
}

export function wait({
  cluster,
  on,
  to,
  allowUnchecked,
  timeout = Infinity,
  output,
  ...sources
}: WaitOptions): Promise<number> {
  const deadline = Date.now() + timeout;
  return withAnswers(sources, async (ask) => {
    const lines = output === "json" ? process.stderr : process.stdout;
    const { progress, status } = await follow(
      () => ask("/api/v1/clusters/progress", { cluster, managementCluster: on, to, allowUnchecked }),
      { deadline, interval: INTERVAL },
      (line) => lines.write(`${printable(line)}\n`),
    );
    if (output === "json") printJson(progress);
    else
      for (const finding of progress.findings)
        process.stdout.write(`\n${describeFinding(finding, Date.parse(progress.at))}\n`);
    if (status !== 2) return status;
    if (progress.state === "unchecked")
      throw new Error(`Check the versions of its Nodes yourself, or add --allow-unchecked ${NODE_VERSIONS}`);
    throw new Error(
      progress.isDump
        ? "A dump never changes, so there is nothing to wait for"
        : `Timed out after ${formatDuration(timeout)}`,
    );
  });
}
