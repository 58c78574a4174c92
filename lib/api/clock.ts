import { formatDuration } from "./duration";
import type { ManagementClusterView } from "./views";

type Clock = Pick<ManagementClusterView, "clock" | "clockSkewSeconds">;

/** The time by which a management cluster is judged, given Refloat's: a dump's own, or else its API server's. */
export const timeBy = (source: Clock | undefined, now: number): number =>
  source?.clock ? Date.parse(source.clock.now) : now + (source?.clockSkewSeconds ?? 0) * 1000;

export function describeSkew(seconds: number): string {
  // Rounded, because the Date header may be a second off, and 3,599 s would read as 59 min.
  const size = Math.abs(seconds) < 120 ? Math.abs(seconds) : Math.round(Math.abs(seconds) / 60) * 60;
  return `Refloat's clock is ${formatDuration(size * 1000)} ${seconds > 0 ? "behind" : "ahead of"} the API server's`;
}
