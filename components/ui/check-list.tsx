import type { MoveCheck } from "@/lib/api/moves";
import { Status, type StatusTone } from "./status";

const RESULTS: Record<MoveCheck["result"], { tone: StatusTone; word: string }> = {
  failed: { tone: "critical", word: "Failed" },
  warning: { tone: "warning", word: "Warning" },
  "not-checked": { tone: "unknown", word: "Not checked" },
  passed: { tone: "fine", word: "Passed" },
};

const rankOf = ({ result }: MoveCheck): number => Object.keys(RESULTS).indexOf(result);

/** Lists checks, the worst first. */
export function CheckList({ label, checks }: { label: string; checks: readonly MoveCheck[] }) {
  return (
    <ul aria-label={label} className="flex flex-col gap-1">
      {checks
        .toSorted((a, b) => rankOf(a) - rankOf(b))
        .map(({ id, result, detail }) => (
          <li key={id} className="grid grid-cols-[6.75rem_minmax(0,1fr)] items-start gap-x-2 wrap-anywhere">
            <Status tone={RESULTS[result].tone}>{RESULTS[result].word}</Status>
            {detail}
          </li>
        ))}
    </ul>
  );
}
