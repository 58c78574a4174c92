import { STATE_WORDS } from "@/components/fleet/cluster-status";
import { LabelFilter } from "@/components/fleet/label-filter";
import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { FilterForm } from "@/components/ui/filter-form";
import { FilterLink } from "@/components/ui/filter-link";
import { useUrlState } from "@/components/ui/use-url-state";
import type { StateCounts } from "@/lib/api/views";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { clustersUrl, LONGEST_SEARCH } from "./clusters-url";

export function ClusterFilters({ states }: { states: StateCounts | undefined }) {
  const { state: url, setState, linkTo } = useUrlState(clustersUrl);
  const total = states && CLUSTER_STATES.reduce((sum, state) => sum + states[state], 0);

  return (
    <FilterForm label="Clusters">
      <input
        type="search"
        name="search"
        aria-label="Search clusters"
        placeholder="Name, namespace, provider or version"
        maxLength={LONGEST_SEARCH}
        autoComplete="off"
        spellCheck={false}
        value={url.search}
        onChange={(event) => void setState({ search: event.target.value })}
        className="control w-full sm:w-76"
      />
      <ManagementClusterSelect
        value={url.managementCluster}
        onChange={(managementCluster) => void setState({ managementCluster })}
      />
      <LabelFilter value={url.labelSelector} onChange={(labelSelector) => void setState({ labelSelector })} />
      <div role="group" aria-label="State" className="flex w-full flex-wrap gap-1">
        {[null, ...CLUSTER_STATES].map((state) => (
          <FilterLink
            key={state ?? "all"}
            link={linkTo({ state })}
            isChosen={state === url.state}
            amount={state ? states?.[state] : total}
          >
            {state ? STATE_WORDS[state] : "All"}
          </FilterLink>
        ))}
      </div>
    </FilterForm>
  );
}
