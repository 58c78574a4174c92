import { useMutation } from "@tanstack/react-query";
import { useShortName } from "@/components/fleet/fleet-context";
import { post } from "@/components/live/api";
import { useConnectionStatus } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { Moment } from "@/components/ui/moment";
import { Status } from "@/components/ui/status";
import type { ListedWindow } from "@/lib/api/silences";
import { count, listNames } from "@/lib/api/words";
import { SILENCED_WORDS } from "./silenced-words";

export function WindowLine({ window }: { window: ListedWindow }) {
  const { id, reason, actor, startsAt, endsAt, active, labelSelector, namespace, clusterCount, mayEnd } = window;
  const status = useConnectionStatus();
  const places = listNames(window.managementClusters.map(useShortName()));
  // Ending needs no confirmation, because it only restores the alerts.
  const end = useMutation({
    mutationFn: () => post("/api/v1/maintenance-windows/end", { id }),
    networkMode: "always",
  });
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5 wrap-anywhere">
      <div className="w-28">
        <Status tone={active ? "paused" : "info"}>{active ? "In progress" : "Planned"}</Status>
      </div>
      <div className="min-w-0 grow basis-64">
        <p className="font-semibold">{reason}</p>
        <p>
          {count(clusterCount, "cluster")}
          {labelSelector && (
            <>
              {" "}
              with <code>{labelSelector}</code>
            </>
          )}{" "}
          in {namespace ? `${namespace} of ${places}` : places}
        </p>
        <p className="text-xs text-muted">
          By {actor} · {SILENCED_WORDS[window.severity]} · {window.public ? "On" : "Not on"} the status page
        </p>
      </div>
      <div className="text-xs text-muted tabular-nums sm:text-right">
        <p>
          From <Moment at={startsAt} />
        </p>
        <p>
          to <Moment at={endsAt} />
        </p>
      </div>
      {mayEnd && (
        <Button disabled={status === "lost" || status === "starting" || end.isPending} onClick={() => end.mutate()}>
          {active ? "End now" : "Cancel it"}
        </Button>
      )}
      {end.error && (
        <p role="alert" className="w-full text-critical">
          {end.error.message}
        </p>
      )}
    </li>
  );
}
