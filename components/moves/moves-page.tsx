"use client";

import { LabelFilter } from "@/components/fleet/label-filter";
import { ManagementClusterSelect } from "@/components/fleet/management-cluster-select";
import { SyncNotice } from "@/components/fleet/sync-notice";
import { useView } from "@/components/live/use-view";
import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { useUrlState } from "@/components/ui/use-url-state";
import { MoveCard } from "./move-card";
import { MOVES_PER_PAGE, movesRequest, movesUrl } from "./moves-url";
import { Namespaces } from "./namespaces";

export function MovesPage() {
  const { state: url, setState } = useUrlState(movesUrl);
  return (
    <>
      <PageTitle name="Moves" />
      <PageHeading title="Moves" />
      <SyncNotice />
      <div className="flex flex-wrap gap-2">
        <ManagementClusterSelect
          value={url.managementCluster}
          onChange={(managementCluster) => void setState({ managementCluster, offset: null, namespaceOffset: null })}
        />
        <LabelFilter
          value={url.labelSelector}
          onChange={(labelSelector) => void setState({ labelSelector, offset: null, namespaceOffset: null })}
        />
      </div>
      <Section title="Running and failed moves">
        <Moves />
      </Section>
      <Section title="Readiness by namespace">
        <Namespaces />
      </Section>
    </>
  );
}

function Moves() {
  const { state: url, linkTo } = useUrlState(movesUrl);
  const { data: view, error } = useView(movesRequest(url), { keepPrevious: true });
  if (!view) return <Pending what="the moves" error={error} />;
  if (view.total === 0)
    return <Empty>Refloat sees no running or failed move{url.labelSelector && " that matches"}.</Empty>;
  return (
    <>
      {view.rows.map((move) => (
        <MoveCard key={move.id} move={move} />
      ))}
      <Pager
        label="Pages of moves"
        offset={view.offset}
        total={view.total}
        size={MOVES_PER_PAGE}
        linkTo={(offset) => linkTo({ offset })}
      />
    </>
  );
}
