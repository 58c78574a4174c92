"use client";

import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { useView } from "@/components/live/use-view";
import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import { ProviderReport } from "./provider-report";
import { providersRequest, providersUrl, REPORTS_PER_PAGE } from "./providers-url";

export function ProvidersPage() {
  const { state: url, setState, linkTo } = useUrlState(providersUrl);
  const { data: view, error } = useView(providersRequest(url), { keepPrevious: true });
  return (
    <>
      <PageTitle name="Providers" />
      <PageHeading title="Providers" />
      <ManagementClusterSelect
        value={url.managementCluster}
        onChange={(managementCluster) => void setState({ managementCluster, offset: null })}
      />
      {!view && <Pending what="the providers" error={error} />}
      {view?.total === 0 && (
        <Empty>
          No such management cluster is visible. Its providers are shown to those who may see all of its namespaces.
        </Empty>
      )}
      {view?.rows.map((report) => (
        <ProviderReport key={report.managementCluster} report={report} />
      ))}
      {view && (
        <Pager
          label="Pages"
          offset={view.offset}
          total={view.total}
          size={REPORTS_PER_PAGE}
          linkTo={(offset) => linkTo({ offset })}
        />
      )}
    </>
  );
}
