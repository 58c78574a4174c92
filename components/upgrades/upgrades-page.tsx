"use client";

import { LabelFilter } from "@/components/fleet/label-filter";
import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { SyncNotice } from "@/components/fleet/sync-notice";
import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import { useUrlState } from "@/components/ui/use-url-state";
import { FinishedTab } from "./finished-tab";
import { ProgressTab } from "./progress-tab";
import { ReadinessTab } from "./readiness-tab";
import { UPGRADE_TABS, upgradesUrl } from "./upgrades-url";
import { VersionChart } from "./version-chart";

const TITLES = { progress: "Progress", readiness: "Readiness", finished: "Finished" };

export function UpgradesPage() {
  const { state: url, setState, linkTo } = useUrlState(upgradesUrl);
  return (
    <>
      <PageTitle name="Upgrades" />
      <PageHeading title="Upgrades" />
      <SyncNotice />
      <div className="flex flex-wrap gap-2">
        <ManagementClusterSelect
          value={url.managementCluster}
          onChange={(managementCluster) => void setState({ managementCluster, offset: null })}
        />
        <LabelFilter
          value={url.labelSelector}
          onChange={(labelSelector) => void setState({ labelSelector, offset: null })}
        />
      </div>
      <VersionChart />
      <nav aria-label="Upgrades" className="flex gap-5 border-b border-line">
        {UPGRADE_TABS.map((tab) => (
          <a
            key={tab}
            {...linkTo({ tab, offset: null }, { history: tab === url.tab ? "replace" : "push" })}
            aria-current={tab === url.tab ? "true" : undefined}
            className="-mb-px border-b-2 border-transparent py-1.5 text-muted hover:text-ink aria-[current]:border-accent aria-[current]:font-semibold aria-[current]:text-ink"
          >
            {TITLES[tab]}
          </a>
        ))}
      </nav>
      {url.tab === "progress" && <ProgressTab />}
      {url.tab === "readiness" && <ReadinessTab />}
      {url.tab === "finished" && <FinishedTab />}
    </>
  );
}
