"use client";

import { LabelFilter } from "@/components/fleet/label-filter";
import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { SyncNotice } from "@/components/fleet/sync-notice";
import { useView } from "@/components/live/use-view";
import { PageTitle } from "@/components/shell/page-title";
import { FilterLink } from "@/components/ui/filter-link";
import { PageHeading } from "@/components/ui/page-heading";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import type { RolloutsView } from "@/lib/api/views";
import { ROLLOUT_STATES } from "@/lib/api/vocabulary";
import { TileLegend } from "./machine-tiles";
import { RolloutList } from "./rollout-list";
import { ROLLOUT_LOOKS } from "./rollout-status";
import { rolloutsRequest, rolloutsUrl, ROWS_PER_PAGE } from "./rollouts-url";

export function RolloutsPage() {
  const { state: url, setState, linkTo } = useUrlState(rolloutsUrl);
  const { data: view, error } = useView(rolloutsRequest(url), { keepPrevious: true });
  const total = view && ROLLOUT_STATES.reduce((sum, state) => sum + view.states[state], 0);
  return (
    <>
      <PageTitle name="Rollouts" />
      <PageHeading title="Rollouts" />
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
        <div role="group" aria-label="State" className="flex w-full flex-wrap gap-1">
          {[null, ...ROLLOUT_STATES].map((state) => (
            <FilterLink
              key={state ?? "all"}
              link={linkTo({ state, offset: null })}
              isChosen={state === url.state}
              amount={state ? view?.states[state] : total}
            >
              {state ? ROLLOUT_LOOKS[state].word : "All"}
            </FilterLink>
          ))}
        </div>
      </div>
      {view ? <Rollouts view={view} /> : <Pending what="the rollouts" error={error} />}
    </>
  );
}

function Rollouts({ view: { rollouts, offset, total } }: { view: RolloutsView }) {
  const { state: url, linkTo } = useUrlState(rolloutsUrl);
  if (total === 0) {
    if (!url.state && !url.managementCluster && !url.labelSelector) return <Empty>Refloat sees no rollout.</Empty>;
    return (
      <Empty>
        No rollout matches.{" "}
        <a {...linkTo({ state: null, managementCluster: null, labelSelector: null })} className="text-link">
          Clear the filters
        </a>
      </Empty>
    );
  }
  return (
    <section aria-label="Rollouts" className="flex flex-col gap-3">
      <RolloutList rollouts={rollouts} />
      <div className="flex flex-wrap justify-between gap-3">
        <TileLegend />
        <Pager
          label="Pages"
          offset={offset}
          total={total}
          size={ROWS_PER_PAGE}
          linkTo={(offset) => linkTo({ offset })}
        />
      </div>
    </section>
  );
}
