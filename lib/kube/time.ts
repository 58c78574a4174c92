export const seconds = (count: number): number => count * 1000;
export const minutes = (count: number): number => count * 60_000;
export const hours = (count: number): number => count * 3_600_000;
export const days = (count: number): number => count * 86_400_000;

const UNITS: Record<string, number> = { ms: 1, s: seconds(1), m: minutes(1), h: hours(1), d: days(1) };
const PART = /(\d{1,18}(?:\.\d{1,18})?)(ms|[smhd])/g;
export const DURATION_PATTERN = new RegExp(`^(?:${PART.source})+$`);

/** Milliseconds in a Go duration such as `1h30m0s`. Days are accepted too. */
export function parseDuration(text: string): number | undefined {
  if (!DURATION_PATTERN.test(text)) return undefined;
  return [...text.matchAll(PART)].reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
}

/** RFC 3339 to the second, as Kubernetes writes it. */
export const timestamp = (time: number): string => `${new Date(time).toISOString().slice(0, -5)}Z`;

export const optionalTimestamp = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : timestamp(time);

type Times = readonly (number | undefined)[];
function extreme(times: Times, pick: (a: number, b: number) => number): number | undefined {
  let found: number | undefined;
  for (const time of times) if (time !== undefined) found = pick(found ?? time, time);
  return found;
}

export const earliest = (times: Times): number | undefined => extreme(times, Math.min);

export const latest = (times: Times): number | undefined => extreme(times, Math.max);

export function median(values: readonly number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}
