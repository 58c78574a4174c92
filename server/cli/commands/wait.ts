import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "@/lib/api/duration";
import type { ClusterProgress, ProgressResult, Upgrade } from "@/lib/api/rollouts";
import { count, listNames } from "@/lib/api/words";
import { seconds } from "@/lib/kube/time";
import { NODE_VERSIONS } from "@/lib/upgrades/progress";
import { withAnswers } from "@/server/cli/ask";
import { clusterFilterOf, type ClientOptions, type ClusterFilterOptions } from "@/server/cli/options";
import { printable, printJson } from "@/server/cli/terminal";
import type { Ask } from "@/server/features/operations";
import { describeFinding, type OutputOptions } from "./check";
import type { GateOptions } from "./gate";

interface WaitOptions extends ClientOptions, ClusterFilterOptions, OutputOptions, GateOptions {
  to?: string;
  /** How long to wait, in milliseconds. */
  timeout?: number;
}

type Look = Pick<ProgressResult, "clusters" | "unread">;

const INTERVAL = seconds(1);
/** The server reads each cluster afresh, and does nothing else meanwhile. */
const CLUSTERS_PER_REQUEST = 100;
/** Each kind has a watch of its own, so a change that a controller has reported may not have arrived yet. */
const SETTLED_LOOKS = 4;
/** A first look takes a fault without a timestamp for old. It may be a spec that was applied a moment ago. */
const UNDATED_LOOKS = 30;
/** Steps change every few seconds, which would flood a pipeline's log. */
const LOOKS_BETWEEN_STEPS = 15;

function describeTarget({ to, done, desired }: Upgrade): string {
  return `to ${to}${desired > 0 ? `, ${done} of ${count(desired, "Machine")}` : ""}`;
}

const describeState = ({ state, reason, upgrade }: ClusterProgress): string =>
  `${state}${upgrade ? ` (${describeTarget(upgrade)})` : ""}: ${reason}`;

function describeTimeLeft({ at, dueAt, upgrade }: ClusterProgress): string {
  const until = (time: string) => formatDuration(Date.parse(time) - Date.parse(at));
  if (dueAt) return `. Pages in ${until(dueAt)}`;
  if (!upgrade?.estimate) return "";
  const [low, high] = [upgrade.estimate.earliestAt, upgrade.estimate.latestAt].map(until);
  return `. About ${low === high ? low : `${low} to ${high}`} left`;
}

function looksToConfirm({ state, findings }: ClusterProgress): number {
  if (state === "settled" || state === "unchecked") return SETTLED_LOOKS;
  if (state !== "stuck") return Infinity;
  return findings.length > 0 && findings.every(({ sinceIsLowerBound }) => sinceIsLowerBound) ? UNDATED_LOOKS : 1;
}

/** What has been seen of one cluster, and said about it. */
interface Followed {
  progress: ClusterProgress;
  looksInState: number;
  looksSinceReport: number;
  reported?: string;
}

function advance(last: Followed | undefined, progress: ClusterProgress, report: (line: string) => void): Followed {
  const { state, upgrade, dueAt } = progress;
  const isSame = state === last?.progress.state;
  const looksInState = isSame ? last.looksInState + 1 : 1;
  const isMilestone = !isSame || upgrade?.done !== last.progress.upgrade?.done || !dueAt !== !last.progress.dueAt;
  const looksSinceReport = (last?.looksSinceReport ?? 0) + 1;
  const line = describeState(progress);
  if (line === last?.reported || (!isMilestone && looksSinceReport < LOOKS_BETWEEN_STEPS))
    return { progress, looksInState, looksSinceReport, reported: last?.reported };
  report(`${line}${describeTimeLeft(progress)}`);
  return { progress, looksInState, looksSinceReport: 0, reported: line };
}

const placeOf = ({ cluster, managementCluster }: ClusterProgress): string => `${cluster} in ${managementCluster}`;

const isConfirmed = ({ progress, looksInState }: Followed): boolean => looksInState >= looksToConfirm(progress);

function describeTally({ clusters, unread }: Look): string {
  const settled = clusters.filter(({ state }) => state === "settled").length;
  const gaps = unread.map(({ managementCluster, problem }) => `${managementCluster} may have more: ${problem}`);
  return [`${settled} of ${count(clusters.length, "cluster")} settled`, ...gaps].join(". ");
}

/** Asks until all have settled, one is stuck or the time is up, and gives the last answer. */
export async function follow(
  look: () => Promise<Look>,
  { deadline, interval, isSingle }: { deadline: number; interval: number; isSingle: boolean },
  report: (line: string) => void,
): Promise<Look & { status: number }> {
  let followed = new Map<string, Followed>();
  let tally = "";
  for (;;) {
    const seen = await look();
    const { clusters, unread } = seen;
    if (clusters.length + unread.length === 0) throw new Error("No cluster matches");
    const before = followed;
    followed = new Map(
      clusters.map((progress) => {
        const place = isSingle ? "" : `${placeOf(progress)}: `;
        return [place, advance(before.get(place), progress, (line) => report(`${progress.at} ${place}${line}`))];
      }),
    );
    if (!isSingle && describeTally(seen) !== tally) report((tally = describeTally(seen)));

    const all = [...followed.values()];
    const hasSettled = unread.length === 0 && clusters.every(({ state }) => state === "settled");
    const stuck = all.filter(({ progress }) => progress.state === "stuck");
    // Clusters that have settled in time get the moments that it takes to confirm that.
    const isOver = !hasSettled && (clusters.some(({ isDump }) => isDump) || Date.now() >= deadline);
    // Pages are asked for one by one, so a cluster that is deleted between two makes another go missing for one look.
    const isWhole = unread.length === 0 && [...before.keys()].every((place) => followed.has(place));
    if (isOver || stuck.some(isConfirmed) || (isWhole && all.every(isConfirmed)))
      return { ...seen, status: hasSettled ? 0 : stuck.length > 0 ? 1 : 2 };
    await sleep(interval);
  }
}

async function lookAtAll(ask: Ask, options: WaitOptions): Promise<Look> {
  const { to, allowUnchecked } = options;
  const request = { ...clusterFilterOf(options), to, allowUnchecked, limit: CLUSTERS_PER_REQUEST };
  let answer = await ask("/api/v1/progress", request);
  const { clusters, unread } = answer;
  while (answer.nextCursor) {
    await sleep(INTERVAL / 4);
    answer = await ask("/api/v1/progress", { ...request, cursor: answer.nextCursor });
    clusters.push(...answer.clusters);
  }
  return { clusters, unread: answer.unread.length > 0 ? answer.unread : unread };
}

function whyNotPassed({ clusters, unread }: Look, timeout: number, isSingle: boolean): string {
  const left = clusters.filter(({ state }) => state !== "settled");
  const names = listNames(left.map(({ cluster }) => cluster));
  if (left.some(({ isDump }) => isDump)) return "A dump never changes, so there is nothing to wait for";
  if (unread.length === 0 && left.every(({ state }) => state === "unchecked"))
    return `Check the versions of the Nodes of ${names} yourself, or add --allow-unchecked ${NODE_VERSIONS}`;
  return `Timed out after ${formatDuration(timeout)}${isSingle || !names ? "" : `, waiting for ${names}`}`;
}

export function wait(options: WaitOptions): Promise<number> {
  const { cluster, on, selector, namespace, to, allowUnchecked, timeout = Infinity, output } = options;
  const deadline = Date.now() + timeout;
  // One cluster by its name alone must be unambiguous, and its JSON is no list.
  const isSingle = cluster !== undefined && selector === undefined && namespace === undefined;
  return withAnswers(options, async (ask) => {
    const lines = output === "json" ? process.stderr : process.stdout;
    const look = async (): Promise<Look> =>
      isSingle
        ? {
            clusters: [await ask("/api/v1/clusters/progress", { cluster, managementCluster: on, to, allowUnchecked })],
            unread: [],
          }
        : lookAtAll(ask, options);
    const { status, ...last } = await follow(look, { deadline, interval: INTERVAL, isSingle }, (line) =>
      lines.write(`${printable(line)}\n`),
    );
    if (output === "json") printJson(isSingle ? last.clusters[0] : { total: last.clusters.length, ...last });
    else {
      // Several clusters may share a finding.
      const texts = last.clusters.flatMap(({ findings, at }) =>
        findings.map((it) => [it.id, describeFinding(it, Date.parse(at))] as const),
      );
      for (const text of new Map(texts).values()) process.stdout.write(`\n${text}\n`);
    }
    if (status === 2) throw new Error(whyNotPassed(last, timeout, isSingle));
    return status;
  });
}
