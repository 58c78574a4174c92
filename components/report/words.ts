import { formatDuration } from "@/lib/api/duration";

export const formatSeconds = (seconds: number): string => formatDuration(seconds * 1000);

/** A sum over clusters stays in hours, because "3 d" within one day would read as a mistake. */
export function formatStuck(seconds: number): string {
  if (seconds === 0) return "none";
  return seconds < 36_000 ? formatSeconds(seconds) : `${Math.round(seconds / 3600)} h`;
}
