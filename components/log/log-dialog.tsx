import { useQuery } from "@tanstack/react-query";
import { ask } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { ReactNode } from "react";

interface Props<Log> {
  title: string;
  /** The route and its query. */
  path: string;
  onClose: () => void;
  /** Where the lines come from, or why there are none. Screen readers announce it. */
  status: (log: Log) => ReactNode;
  lines: (log: Log) => ReactNode;
}

export function LogDialog<Log>({ title, path, onClose, status, lines }: Props<Log>) {
  // Each read costs the management cluster megabytes, so it is repeated only on request.
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ["log", path],
    queryFn: ({ signal }) => ask<Log>(path, { signal }),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
    networkMode: "always",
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
