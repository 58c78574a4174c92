import { Icon } from "@/components/ui/icon";
import { Status, type StatusTone } from "@/components/ui/status";
import type { Action } from "@/lib/api/actions";
import { formatDuration } from "@/lib/api/duration";
import type { ActionResult } from "@/lib/api/vocabulary";

export const RESULT_WORDS: Record<ActionResult, string> = {
  written: "Written",
  refused: "Refused",
  failed: "Failed",
  partial: "Partly written",
  running: "Running",
  unknown: "Outcome unknown",
};

const TONES = {
  refused: "info",
  failed: "warning",
  partial: "critical",
  running: "moving",
  unknown: "unknown",
} as const;

export function ResultStatus({ result }: { result: ActionResult }) {
  if (result !== "written") return <Status tone={TONES[result]}>{RESULT_WORDS[result]}</Status>;
  // Unlike a healthy state, this stays true when the page loses its connection.
  return (
    <span className="inline-flex items-center gap-1.5">
      <Icon name="check" />
      {RESULT_WORDS.written}
    </span>
  );
}

export function OutcomeStatus({ action: { remedy, outcome, at, outcomeAt = at } }: { action: Action }) {
  if (!outcome) return null;
  const after = formatDuration(Date.parse(outcomeAt) - Date.parse(at));
  const looks = {
    watching: ["moving", "Under way"],
    resolved: ["fine", `${remedy === "pause" ? "Paused" : "Resolved"} after ${after}`],
    "still-stuck": ["warning", "Still stuck"],
    "came-back": ["warning", `Came back after ${after}`],
    unknown: ["unknown", "Cannot tell whether it helped"],
  } satisfies Record<typeof outcome, [StatusTone, string]>;
  const [tone, words] = looks[outcome];
  return <Status tone={tone}>{words}</Status>;
}
