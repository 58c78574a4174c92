import { useId } from "react";
import { formatDuration } from "@/lib/api/duration";
import type { Report } from "@/lib/api/incidents";

export const formatSeconds = (seconds: number): string => formatDuration(seconds * 1000);

/** A sum over clusters stays in hours, because "3 d" within one day would read as a mistake. */
export function formatStuck(seconds: number): string {
  if (seconds === 0) return "none";
  return seconds < 36_000 ? formatSeconds(seconds) : `${Math.round(seconds / 3600)} h`;
}

type Day = Report["days"][number];

const describe = ({ date, seconds, stuckSeconds, notObservedSeconds }: Day): string =>
  notObservedSeconds >= seconds && stuckSeconds === 0
    ? `${date}: not observed`
    : `${date}: ${formatStuck(stuckSeconds)} stuck${notObservedSeconds > 0 ? `, ${formatSeconds(notObservedSeconds)} not observed` : ""}`;

/** A column for each day, hatched across the share of its width that was not observed. */
export function StuckByDay({ days }: { days: Day[] }) {
  const hatching = useId();
  const most = Math.max(1, ...days.map(({ stuckSeconds }) => stuckSeconds));
  const isWeek = days.length <= 7;
  return (
    <>
      <svg aria-hidden className="absolute size-0">
        <pattern id={hatching} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
          <rect width={1.5} height={6} className="fill-line-strong" />
        </pattern>
      </svg>
      <ol className={`flex ${isWeek ? "gap-2" : "gap-0.5"}`}>
        {days.map((day, index) => {
          const height = (100 * day.stuckSeconds) / most;
          const isUnseen = day.notObservedSeconds >= day.seconds && day.stuckSeconds === 0;
          return (
            <li key={day.date} title={describe(day)} className="relative min-w-0 flex-1 text-center text-xs text-muted">
              <span className="sr-only">{describe(day)}</span>
              <div aria-hidden>
                {isWeek && (
                  <p className="truncate tabular-nums">
                    {isUnseen ? "?" : formatStuck(day.stuckSeconds).replace(/ h .*/, " h")}
                  </p>
                )}
                <svg className="h-32 w-full border-b border-line-strong">
                  <rect
                    width={`${(100 * day.notObservedSeconds) / day.seconds}%`}
                    height="100%"
                    fill={`url(#${hatching})`}
                  />
                  <rect x="20%" width="60%" y={`${100 - height}%`} height={`${height}%`} className="fill-muted" />
                </svg>
                <p className="h-5 whitespace-nowrap">{(isWeek || index % 7 === 0) && day.date.slice(5)}</p>
              </div>
            </li>
          );
        })}
      </ol>
      <p className="text-xs text-muted">
        Summed over clusters, by day in UTC. The tallest is{" "}
        {formatStuck(Math.max(...days.map((it) => it.stuckSeconds)))}. Hatched time was not observed.
      </p>
    </>
  );
}
