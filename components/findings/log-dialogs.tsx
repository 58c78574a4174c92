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

type Read<Log> = Extract<Log, { state: "read" }>;

interface Props<Log> {
  title: string;
  queryKey: unknown[];
  read: (signal: AbortSignal) => Promise<Log | { state: "unavailable"; reason: string }>;
  onClose: () => void;
  /** Says where the lines come from, or why there are none. Screen readers announce this part. */
  origin: (log: Log) => ReactNode;
  lines: (log: Log) => ReactNode;
}

function LogDialog<Log extends { state: "read"; lines: unknown[] }>({
  title,
  queryKey,
  read,
  onClose,
  origin,
  lines,
}: Props<Log>) {
  // Each read costs the management cluster megabytes, so it is repeated only on request.
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: ({ signal }) => read(signal),
    staleTime: Infinity,
    gcTime: 0,
  });
  const status = data?.state === "unavailable" ? <p className="text-ink">{data.reason}</p> : data && origin(data);
  return (
    <Dialog title={title} onClose={onClose}>
      <div role="status" className="flex flex-col gap-1 text-muted">
        {isFetching ? "Reading the log…" : !error && status}
      </div>
      {error && (
        <Notice tone="critical" title="Could not read the log.">
          {error.message}
        </Notice>
      )}
      {data?.state === "read" && data.lines.length > 0 && lines(data)}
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
      queryKey={["controller-log", query]}
      read={(signal) => get("/api/v1/controller-log", query, signal)}
      onClose={onClose}
      origin={(log) => <ControllerLogOrigin log={log} />}
      lines={(log) => (
        <ul aria-label="Log lines" className="flex flex-col gap-2">
          {log.lines.map((line, index) => (
            <LogLine key={index} line={line} />
          ))}
        </ul>
      )}
    />
  );
}

function ControllerLogOrigin({ log }: { log: Read<ControllerLog> }) {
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
      queryKey={["crash-log", query]}
      read={(signal) => get("/api/v1/crash-log", query, signal)}
      onClose={onClose}
      origin={(log) => <CrashLogOrigin log={log} />}
      lines={(log) => (
        <pre
          ref={scrollToEnd}
          role="region"
          aria-label="Log lines"
          tabIndex={0}
          className="overflow-auto rounded-md border border-line px-3 py-2 font-mono text-xs whitespace-pre-wrap"
        >
          {log.lines.join("\n")}
        </pre>
      )}
    />
  );
}

function CrashLogOrigin({ log }: { log: Read<CrashLog> }) {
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
