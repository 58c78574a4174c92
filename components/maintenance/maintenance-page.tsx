"use client";

import { useState } from "react";
import { LabelFilter } from "@/components/fleet/label-filter";
import { useConnectionStatus } from "@/components/live/live-provider";
import { useView } from "@/components/live/use-view";
import { PageTitle } from "@/components/shell/page-title";
import { Button } from "@/components/ui/button";
import { PageHeading } from "@/components/ui/page-heading";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import { maintenanceUrl, WINDOWS_PER_PAGE, windowsRequest } from "./maintenance-url";
import { WindowDialog } from "./window-dialog";
import { WindowLine } from "./window-line";

export function MaintenancePage({ isOperator }: { isOperator: boolean }) {
  const { state: url, setState } = useUrlState(maintenanceUrl);
  const [isPlanning, setIsPlanning] = useState(false);
  const status = useConnectionStatus();
  return (
    <>
      <PageTitle name="Maintenance" />
      <PageHeading
        title="Maintenance windows"
        beside={
          isOperator && (
            <div className="ml-auto">
              <Button
                aria-haspopup="dialog"
                disabled={status === "lost" || status === "starting"}
                onClick={() => setIsPlanning(true)}
              >
                Plan a window…
              </Button>
            </div>
          )
        }
      >
        While a window lasts, nobody is paged for a finding whose clusters all lie in it.
      </PageHeading>
      <div className="flex flex-wrap gap-2">
        <LabelFilter
          value={url.labelSelector}
          onChange={(labelSelector) => void setState({ labelSelector, offset: null })}
        />
      </div>
      <Windows />
      {isPlanning && <WindowDialog onClose={() => setIsPlanning(false)} />}
    </>
  );
}

function Windows() {
  const { state: url, linkTo } = useUrlState(maintenanceUrl);
  const { data: view, error } = useView(windowsRequest(url), { keepPrevious: true });
  if (!view) return <Pending what="the windows" error={error} />;
  if (view.total === 0)
    return <Empty>{url.labelSelector ? "No window covers such a cluster." : "No window is planned."}</Empty>;
  return (
    <>
      <ul aria-label="Windows" className="panel divide-y divide-line">
        {view.windows.map((window) => (
          <WindowLine key={window.id} window={window} />
        ))}
      </ul>
      <Pager
        label="Pages"
        offset={view.offset}
        total={view.total}
        size={WINDOWS_PER_PAGE}
        linkTo={(offset) => linkTo({ offset })}
      />
    </>
  );
}
