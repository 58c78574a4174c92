"use client";

import { useShortName } from "@/components/fleet/fleet-context";
import { ListPage } from "@/components/list/list-page";
import { Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { useWrite } from "@/components/live/use-write";
import { InlineError, LiveButton } from "@/components/ui/button";
import { DialogOpener } from "@/components/ui/dialog";
import { Status } from "@/components/ui/status";
import { Moment } from "@/components/ui/text";
import type { ListedWindow } from "@/lib/api/silences";
import type { Severity } from "@/lib/api/vocabulary";
import { count, listNames } from "@/lib/api/words";
import { windowList, windowsRequest } from "./maintenance-url";
import { WindowDialog } from "./window-dialog";

export function MaintenancePage({ isOperator }: { isOperator: boolean }) {
  const list = useList(windowList);
  const query = useView(windowsRequest(list.url), { keepPrevious: true });
  return (
    <ListPage
      title="Maintenance windows"
      name="Maintenance"
      intro="While a window lasts, nobody is paged for a finding whose clusters all lie in it."
      action={
        isOperator && (
          <DialogOpener
            dialog={(close) => <WindowDialog namespaces={query.data?.namespacesToPlanIn} onClose={close} />}
          >
            Plan a window…
          </DialogOpener>
        )
      }
      list={list}
    >
      <Rows
        list={list}
        query={query}
        paging={list.paging}
        what="the windows"
        empty="No window is planned."
        noMatch="No window covers such a cluster."
      >
        {(page) => (
          <ul aria-label="Windows" className="panel divide-y divide-line">
            {page.windows.map((window) => (
              <WindowLine key={window.id} window={window} />
            ))}
          </ul>
        )}
      </Rows>
    </ListPage>
  );
}

/** The words for a window, by the worst severity that it silences. */
const SILENCED_WORDS: Record<Severity, string> = {
  critical: "Silences critical findings too",
  warning: "Critical findings still page",
  info: "Silences only advisories",
};

function WindowLine({ window }: { window: ListedWindow }) {
  const { id, reason, actor, startsAt, endsAt, active, labelSelector, namespace, clusterCount, mayEnd } = window;
  const places = listNames(window.managementClusters.map(useShortName()));
  // Ending needs no confirmation, because it only restores the alerts.
  const end = useWrite("/api/v1/maintenance-windows/end");
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5 wrap-anywhere">
      <div className="w-28">
        <Status tone={active ? "paused" : "info"}>{active ? "In progress" : "Planned"}</Status>
      </div>
      <div className="min-w-0 grow basis-64">
        <p className="font-semibold">{window.withheld ? "A wider window, which covers clusters of yours" : reason}</p>
        <p>
          {window.withheld ? `${clusterCount} of your clusters` : count(clusterCount, "cluster")}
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
        <LiveButton disabled={end.isPending} onClick={() => void end.write({ id })}>
          {active ? "End now" : "Cancel it"}
        </LiveButton>
      )}
      <InlineError error={end.error} />
    </li>
  );
}
