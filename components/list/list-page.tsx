import type { ReactNode } from "react";
import { useFleet } from "@/components/fleet/fleet-context";
import { PageTitle } from "@/components/fleet/page-title";
import { isFullyRead, SYNC_PHRASES } from "@/components/fleet/sync-status";
import { Form } from "@/components/ui/fields";
import { PageHeading } from "@/components/ui/headings";
import { Notice } from "@/components/ui/notice";
import { listNames } from "@/lib/api/words";
import { Filters, SearchField } from "./filters";
import type { ListState } from "./use-list";

interface Props {
  title: string;
  /** The title of the browser's tab, where it differs. */
  name?: string;
  /** A sentence below the title. */
  intro?: ReactNode;
  /** A button at the right of the title. */
  action?: ReactNode;
  /** Set if the rows come from the management clusters. The page then warns of those that cannot be read. */
  isLive?: boolean;
  list: ListState;
  /** What the search field matches, if the list has a `search` filter. */
  searchHint?: string;
  /** Controls for the filters that only this list has. */
  filters?: ReactNode;
  children: ReactNode;
}

/** The frame of every list page: its title, its filters, and then its rows. */
export function ListPage({ title, name = title, intro, action, isLive, list, searchHint, filters, children }: Props) {
  const { search } = list.fields;
  return (
    <>
      <PageTitle name={name} />
      <PageHeading title={title} beside={action && <div className="ml-auto flex">{action}</div>}>
        {intro}
      </PageHeading>
      {isLive && <SyncNotice />}
      {/* Each filter applies as it changes, so there is nothing to submit. */}
      <Form role="search" aria-label={name} className="flex flex-wrap items-center gap-2">
        {search && <SearchField {...search} label={`Search ${name.toLowerCase()}`} hint={searchHint} />}
        <Filters list={list}>{filters}</Filters>
      </Form>
      {children}
    </>
  );
}

/** A management cluster that was never read has no rows to mark, so a list must say that it may be short. */
function SyncNotice() {
  const unseen = useFleet().managementClusters.filter((managementCluster) => !isFullyRead(managementCluster));
  if (unseen.length === 0) return null;
  const reasons = unseen.map(
    ({ name, syncStatus, problem }) => `${name} ${SYNC_PHRASES[syncStatus]}${problem ? ` (${problem})` : ""}`,
  );
  return (
    <Notice tone="warning" title="Clusters may be missing.">
      {listNames(reasons)}.
    </Notice>
  );
}
