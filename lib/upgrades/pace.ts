// A group's pace is the time that it takes to replace one Machine, without `minReadySeconds`.
import { seconds } from "@/lib/kube/time";
import type { GroupFacts } from "./facts";

export function median(values: readonly number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

/**
 * A group that replaces n Machines at once begins each when the nth before it is through. So the gap between those two
 * covers all of a replacement: the new server, its Node, the drain and the deletion. `endedAt` closes the last gap.
 * If the group has stalled, the longest gap is the stall.
 */
export function paceSamples(
  { begun, parallel, desired, minReady }: GroupFacts,
  { hasStalled, endedAt }: { hasStalled?: boolean; endedAt?: number },
): number[] {
  const starts = begun.slice(0, desired);
  const gaps = starts.slice(parallel).map((start, index) => start - (starts[index] ?? start));
  const last = starts.at(-1);
  if (endedAt !== undefined && last !== undefined) gaps.push(endedAt - last);
  return gaps
    .filter((gap) => gap > 0)
    .sort((a, b) => b - a)
    .slice(hasStalled ? 1 : 0)
    .map((gap) => Math.max(seconds(1), gap - minReady));
}
