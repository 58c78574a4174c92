"use client";

import { useState } from "react";
import { SyncNotice } from "@/components/fleet/sync-notice";
import { useView } from "@/components/live/use-view";
import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import { ClusterFilters } from "./cluster-filters";
import { ClusterTable } from "./cluster-table";
import { clustersRequest, clustersUrl } from "./clusters-url";
import { VersionSpread } from "./version-spread";

export function ClustersPage() {
  const { state: url, linkTo } = useUrlState(clustersUrl);
  const [firstRow, setFirstRow] = useState(0);
  const { data: view, error, isPlaceholderData } = useView(clustersRequest(url, firstRow), { keepPrevious: true });

  function list() {
    if (!view || (isPlaceholderData && view.total === 0)) return <Pending what="the clusters" error={error} />;
    if (view.total > 0) return <ClusterTable view={view} onScroll={setFirstRow} />;
    if (!url.search && !url.state && !url.managementCluster && !url.labelSelector && !url.version)
      return <Empty>No clusters found.</Empty>;
    return (
      <Empty>
        No cluster matches.{" "}
        <a
          {...linkTo({ search: null, state: null, managementCluster: null, labelSelector: null, version: null })}
          className="text-link"
        >
          Clear the filters
        </a>
      </Empty>
    );
  }

  return (
    <>
      <PageTitle name="Clusters" />
      <PageHeading title="Clusters" />
      <SyncNotice />
      <ClusterFilters states={view?.states} />
      <VersionSpread versions={view?.versions ?? []} />
      {list()}
    </>
  );
}
