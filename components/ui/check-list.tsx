import type { ReactNode } from "react";
import type { MoveCheck } from "@/lib/api/moves";
import { Status, type StatusTone } from "./status";

const RESULTS: Record<MoveCheck["result"], { tone: StatusTone; word: string }> = {
  failed: { tone: "critical", word: "Failed" },
  warning: { tone: "warning", word: "Warning" },
  "not-checked": { tone: "unknown", word: "Not checked" },
  passed: { tone: "fine", word: "Passed" },
};

const rankOf = ({ result }: MoveCheck): number => Object.keys(RESULTS).indexOf(result);

interface Props {
  label: string;
  checks: readonly MoveCheck[];
  /** What follows a check's sentence, such as a link. */
  after?: (check: MoveCheck) => ReactNode;
}

/** Lists checks, the worst first. */
export function CheckList({ label, checks, after }: Props) {
  return (
    <ul aria-label={label} className="flex flex-col gap-1">
      {checks
        .toSorted((a, b) => rankOf(a) - rankOf(b))
        .map((check) => (
          <li key={check.id} className="grid grid-cols-[6.75rem_minmax(0,1fr)] items-start gap-x-2 wrap-anywhere">
            <Status tone={RESULTS[check.result].tone}>{RESULTS[check.result].word}</Status>
            <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
              {check.detail}
              {after?.(check)}
            </div>
          </li>
        ))}
    </ul>
  );
}
