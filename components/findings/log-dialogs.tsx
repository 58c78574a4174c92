import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { get } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Moment, shortObject } from "@/components/ui/text";
import type {
  ControllerLog,
  ControllerLogQuery,
  CrashLog,
  CrashLogQuery,
  LogLine as Line,
} from "@/lib/api/controller-log";
import type { Reads } from "@/server/features/operations";

type LogPath = "/api/v1/controller-log" | "/api/v1/crash-log";

interface Props<Path extends LogPath> {
  title: string;
  path: Path;
  query: Reads[Path]["input"];
  onClose: () => void;
  /** Says where the lines come from, or why there are none. Screen readers announce this part. */
  status: (log: Reads[Path]["result"]) => ReactNode;
  lines: (log: Reads[Path]["result"]) => ReactNode;
}

function LogDialog<Path extends LogPath>({ title, path, query, onClose, status, lines }: Props<Path>) {
  // Each read costs the management cluster megabytes, so it is repeated only on request.
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [path, query],
    queryFn: ({ signal }) => get(path, query, signal),
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <Dialog title={title} onClose={onClose}>
      <div role="status" className="flex flex-col gap-1 text-muted">
        {isFetching ? "Reading the log…" : !error && data && status(data)}
      </div>
      {error && (
        <Notice tone="critical" title="Could not read the log.">
          {error.message}
        </Notice>
      )}
      {data && lines(data)}
      <DialogButtons>
        <Button onClick={() => void refetch({ cancelRefetch: false })}>Read again</Button>
        <Button onClick={onClose}>Close</Button>
      </DialogButtons>
    </Dialog>
  );
}

export function ControllerLogDialog({ query, onClose }: { query: ControllerLogQuery; onClose: () => void }) {
  return (
    <LogDialog
      title={`Controller log for ${query.name}`}
      path="/api/v1/controller-log"
      query={query}
      onClose={onClose}
      status={(log) => <ControllerLogOrigin log={log} />}
      lines={(log) =>
        log.state === "read" &&
        log.lines.length > 0 && (
          <ul aria-label="Log lines" className="flex flex-col gap-2">
            {log.lines.map((line, index) => (
              <LogLine key={index} line={line} />
            ))}
          </ul>
        )
      }
    />
  );
}

function ControllerLogOrigin({ log }: { log: ControllerLog }) {
  if (log.state === "unavailable") return <p className="text-ink">{log.reason}</p>;
  return (
    <>
      <p>
        From {log.pod ? `${log.provider}, Pod ${log.pod}` : "the provider"}
        {log.since && (
          <>
            , back to <Moment at={log.since} />
          </>
        )}
      </p>
      {log.lines.length === 0 && (
        <p className="text-ink">No line in this part of the log names the cluster’s objects.</p>
      )}
      {log.caveats.map((caveat) => (
        <p key={caveat} className="text-ink">
          {caveat}
        </p>
      ))}
    </>
  );
}

const LEVELS: Record<Line["level"], { word: string; box: string; text: string }> = {
  error: { word: "Error", box: "border-critical/40 bg-critical-wash", text: "text-critical" },
  warning: { word: "Warning", box: "border-warning/40 bg-warning-wash", text: "text-warning" },
  info: { word: "Info", box: "border-line", text: "" },
};

function LogLine({ line: { level, object, message, error, count, firstAt, lastAt } }: { line: Line }) {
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

/** The cause of a crash is in the last lines. */
const scrollToEnd = (element: HTMLElement | null) => element?.scrollTo(0, element.scrollHeight);

export function CrashLogDialog({ query, onClose }: { query: CrashLogQuery; onClose: () => void }) {
  return (
    <LogDialog
      title="Log of the run that crashed"
      path="/api/v1/crash-log"
      query={query}
      onClose={onClose}
      status={(log) => <CrashLogOrigin log={log} />}
      lines={(log) =>
        log.state === "read" &&
        log.lines.length > 0 && (
          <pre
            ref={scrollToEnd}
            role="region"
            aria-label="Log lines"
            tabIndex={0}
            className="overflow-auto rounded-md border border-line px-3 py-2 font-mono text-xs whitespace-pre-wrap"
          >
            {log.lines.join("\n")}
          </pre>
        )
      }
    />
  );
}

function CrashLogOrigin({ log }: { log: CrashLog }) {
  if (log.state === "unavailable") return <p className="text-ink">{log.reason}</p>;
  return (
    <>
      <p>
        From {log.container} in Pod {log.pod}, which ended{log.reason && ` by ${log.reason}`}
        {log.endedAt && (
          <>
            {" "}
            at <Moment at={log.endedAt} />
          </>
        )}
      </p>
      {log.lines.length === 0 && <p className="text-ink">It wrote nothing, or its Node no longer has the log.</p>}
    </>
  );
}
