export const seconds = (count: number): number => count * 1000;
export const minutes = (count: number): number => count * 60_000;
export const hours = (count: number): number => count * 3_600_000;
export const days = (count: number): number => count * 86_400_000;

const UNITS: Record<string, number> = { ms: 1, s: seconds(1), m: minutes(1), h: hours(1), d: days(1) };
const PART = /(\d+(?:\.\d+)?)(ms|[smhd])/g;

/** Milliseconds in a Go duration such as `1h30m0s`. Days are accepted too. */
export function parseDuration(text: string): number | undefined {
  if (text === "" || text.replace(PART, "") !== "") return undefined;
  return [...text.matchAll(PART)].reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNITS[unit] ?? 0), 0);
}

/** RFC 3339 to the second, as Kubernetes writes it. */
export const timestamp = (time: number): string => new Date(time).toISOString().replace(/\.\d+Z$/, "Z");

type Times = readonly (number | undefined)[];
const known = (times: Times): number[] => times.filter((time) => time !== undefined);

export function earliest(times: Times): number | undefined {
  return known(times).reduce<number | undefined>((least, time) => Math.min(least ?? time, time), undefined);
}

export function latest(times: Times): number | undefined {
  return known(times).reduce<number | undefined>((most, time) => Math.max(most ?? time, time), undefined);
}
