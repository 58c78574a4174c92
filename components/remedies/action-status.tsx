import { Part } from "@/components/ui/headings";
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
  // `Status` would say "Was written" while the connection is lost, but a write stays true.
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

/** The steps from a write to its goal. */
export function Progress({ action: { progress } }: { action: Action }) {
  if (!progress) return null;
  return (
    <Part title="The way to its goal">
      <ol aria-label="The way to its goal" className="flex flex-col gap-0.5">
        {progress.map(({ description, done }, index) => (
          <li key={index} className="flex gap-2">
            <span className={`mt-1 ${done ? "text-live" : "text-muted"}`}>
              <Icon name={done ? "check" : "ring"} />
            </span>
            <span>
              <span className={done ? "sr-only" : "text-muted"}>{done ? "Done: " : "Not yet: "}</span>
              {description}
            </span>
          </li>
        ))}
      </ol>
    </Part>
  );
}
