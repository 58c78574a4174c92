export interface Interval {
  from: number;
  to: number;
}

/** In order, and without overlaps. */
export function union(intervals: readonly Interval[]): Interval[] {
  const merged: Interval[] = [];
  for (const { from, to } of intervals.toSorted((a, b) => a.from - b.from)) {
    const last = merged.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else if (to > from) merged.push({ from, to });
  }
  return merged;
}

/** `others` must be in order, and without overlaps. */
export function intersect(some: readonly Interval[], others: readonly Interval[]): Interval[] {
  const shared: Interval[] = [];
  for (const a of some) {
    for (const b of others) {
      if (b.from >= a.to) break;
      if (b.to > a.from) shared.push({ from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) });
    }
  }
  return shared.filter(({ from, to }) => to > from);
}

/** The parts of a period that lie in none of the intervals. */
export function gapsIn(period: Interval, intervals: readonly Interval[]): Interval[] {
  const covered = intersect([period], union(intervals));
  return [...covered, { from: period.to, to: period.to }]
    .map(({ from }, index) => ({ from: covered[index - 1]?.to ?? period.from, to: from }))
    .filter(({ from, to }) => to > from);
}

export const lengthOf = (intervals: readonly Interval[]): number =>
  intervals.reduce((sum, { from, to }) => sum + to - from, 0);

export const secondsIn = (intervals: readonly Interval[]): number => Math.round(lengthOf(intervals) / 1000);
