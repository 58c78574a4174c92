import { Moment } from "@/components/ui/moment";
import { shortObject } from "@/components/ui/object-name";
import type { LogLine as Line } from "@/lib/api/controller-log";

const LEVELS: Record<Line["level"], { word: string; box: string; text: string }> = {
  error: { word: "Error", box: "border-critical/40 bg-critical-wash", text: "text-critical" },
  warning: { word: "Warning", box: "border-warning/40 bg-warning-wash", text: "text-warning" },
  info: { word: "Info", box: "border-line", text: "" },
};

export function LogLine({ line: { level, object, message, error, count, firstAt, lastAt } }: { line: Line }) {
  const { word, box, text } = LEVELS[level];
  return (
    <li className={`flex flex-col gap-1 rounded-md border px-3 py-2 text-xs ${box}`}>
      <p>
        <strong className={`font-semibold ${text}`}>{word}</strong> · {shortObject(object)}
      </p>
      <p className="font-mono whitespace-pre-wrap">{[message, error].filter(Boolean).join(": ")}</p>
      <p className="text-muted">
        {count > 1 && (
          <>
            {count} times, from <Moment at={firstAt} /> to{" "}
          </>
        )}
        <Moment at={lastAt} />
      </p>
    </li>
  );
}
