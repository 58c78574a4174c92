import { useQuery } from "@tanstack/react-query";
import { ask, queryString } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Moment } from "@/components/ui/moment";
import { Notice } from "@/components/ui/notice";
import type { ControllerLog, ControllerLogQuery } from "@/lib/api/controller-log";
import { LogLine } from "./log-line";

export function ControllerLogDialog({ query, onClose }: { query: ControllerLogQuery; onClose: () => void }) {
  // Each read costs the management cluster megabytes, so only the reader starts one.
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["controller-log", query],
    queryFn: ({ signal }) => ask<ControllerLog>(`controller-log?${queryString(query)}`, { signal }),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
    networkMode: "always",
  });
  return (
    <Dialog title={`Controller log for ${query.name}`} onClose={onClose}>
      <div role="status" className="flex flex-col gap-1 text-muted">
        {isFetching ? "Reading the log…" : !error && data && <Origin log={data} />}
      </div>
      {error && (
        <Notice tone="critical" title="Could not read the log.">
          {error.message}
        </Notice>
      )}
      {data?.state === "read" && data.lines.length > 0 && (
        <ul aria-label="Log lines" className="flex flex-col gap-2">
          {data.lines.map((line, index) => (
            <LogLine key={index} line={line} />
          ))}
        </ul>
      )}
      <DialogButtons>
        <Button onClick={() => void refetch({ cancelRefetch: false })}>Read again</Button>
        <Button onClick={onClose}>Close</Button>
      </DialogButtons>
    </Dialog>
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
