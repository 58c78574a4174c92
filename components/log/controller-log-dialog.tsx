import { Moment } from "@/components/ui/moment";
import type { ControllerLog, ControllerLogQuery } from "@/lib/api/controller-log";
import { LogDialog } from "./log-dialog";
import { LogLine } from "./log-line";

export function ControllerLogDialog({ query, onClose }: { query: ControllerLogQuery; onClose: () => void }) {
  return (
    <LogDialog
      title={`Controller log for ${query.name}`}
      path="/api/v1/controller-log"
      query={query}
      onClose={onClose}
      status={(log) => <Origin log={log} />}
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

function Origin({ log }: { log: ControllerLog }) {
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
