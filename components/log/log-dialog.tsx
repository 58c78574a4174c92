import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { get } from "@/components/live/api";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { Reads } from "@/server/features/operations";

type LogPath = "/api/v1/controller-log" | "/api/v1/crash-log";

interface Props<Path extends LogPath> {
  title: string;
  path: Path;
  query: Reads[Path]["input"];
  onClose: () => void;
  /** Where the lines come from, or why there are none. Screen readers announce it. */
  status: (log: Reads[Path]["result"]) => ReactNode;
  lines: (log: Reads[Path]["result"]) => ReactNode;
}

export function LogDialog<Path extends LogPath>({ title, path, query, onClose, status, lines }: Props<Path>) {
  // Each read costs the management cluster megabytes, so it is repeated only on request.
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [path, query],
    queryFn: ({ signal }) => get(path, query, signal),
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
