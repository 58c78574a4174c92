import type { ManagementClusterView } from "./views";

/** How long a fault has lasted: "47 min", or "at most 47 min" where only a bound on its start is known. */
export const formatAge = (
  now: number,
  { since, sinceIsLowerBound }: { since: string; sinceIsLowerBound?: boolean },
): string => `${sinceIsLowerBound ? "at most " : ""}${formatDuration(now - Date.parse(since))}`;

/** "40 s", "47 min", "3 h 05 min", "2 d 4 h", "84 d". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return `${minutes} min`;
  if (days === 0) return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${String(minutes % 60).padStart(2, "0")} min`;
  return days >= 7 || hours % 24 === 0 ? `${days} d` : `${days} d ${hours % 24} h`;
}

type Clock = Pick<ManagementClusterView, "clock" | "clockSkewSeconds">;

/** The time by which a management cluster is judged, given Refloat's: a dump's own, or else its API server's. */
export const timeBy = (source: Clock | undefined, now: number): number =>
  source?.clock ? Date.parse(source.clock.now) : now + (source?.clockSkewSeconds ?? 0) * 1000;

export function describeSkew(seconds: number): string {
  // Rounded, because the Date header may be a second off, and 3,599 s would read as 59 min.
  const size = Math.abs(seconds) < 120 ? Math.abs(seconds) : Math.round(Math.abs(seconds) / 60) * 60;
  return `Refloat's clock is ${formatDuration(size * 1000)} ${seconds > 0 ? "behind" : "ahead of"} the API server's`;
}

/** Times are written in UTC, as in Kubernetes and its controllers' logs, so that two people on one call agree. */
export const formatMoment = (at: string): string => `${at.slice(0, 19).replace("T", " ")} UTC`;
