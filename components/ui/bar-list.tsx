import type { ReactNode } from "react";

export interface Bar {
  key: string;
  label: ReactNode;
  value: number;
  /** The value in words. */
  words: string;
  /** A bar has a colour only where something needs a person. */
  tone?: "warning" | "critical";
}

const FILLS = { plain: "fill-muted", warning: "fill-warning", critical: "fill-critical" };

/** A bar chart that reads as a list: each bar stands beside its name and its figure. */
export function BarList({ bars }: { bars: Bar[] }) {
  if (bars.length === 0) return <p className="text-muted">None.</p>;
  const most = Math.max(1, ...bars.map(({ value }) => value));
  return (
    <ul className="grid grid-cols-[fit-content(45%)_minmax(2rem,1fr)_auto] gap-x-3 gap-y-1">
      {bars.map(({ key, label, value, words, tone }) => (
        <li key={key} className="col-span-3 grid min-h-6 grid-cols-subgrid items-center">
          <span className="wrap-anywhere">{label}</span>
          {/* An SVG takes its size from attributes. The page's security policy allows no inline style. */}
          <svg aria-hidden className="h-2.5 w-full">
            <rect height="100%" width={`${(100 * value) / most}%`} rx={2} className={FILLS[tone ?? "plain"]} />
          </svg>
          <span className="text-right text-xs text-muted tabular-nums">{words}</span>
        </li>
      ))}
    </ul>
  );
}
