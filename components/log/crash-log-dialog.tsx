import { Moment } from "@/components/ui/moment";
import type { CrashLog, CrashLogQuery } from "@/lib/api/controller-log";
import { LogDialog } from "./log-dialog";

/** The cause of a crash is in the last lines. */
const scrollToEnd = (element: HTMLElement | null) => element?.scrollTo(0, element.scrollHeight);

export function CrashLogDialog({ query, onClose }: { query: CrashLogQuery; onClose: () => void }) {
  return (
    <LogDialog
      title="Log of the run that crashed"
      path="/api/v1/crash-log"
      query={query}
      onClose={onClose}
      status={(log) => <Origin log={log} />}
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

function Origin({ log }: { log: CrashLog }) {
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
