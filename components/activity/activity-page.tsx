"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { auditQuery } from "@/components/remedy/remedy-api";
import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Action, ActionsResult } from "@/lib/api/actions";
import { ActionLine } from "./action-line";
import { ActivityFilters } from "./activity-filters";
import { activityFilter, activityRequest, activityUrl, MOST_RECORDS } from "./activity-url";

export function ActivityPage() {
  const { state: url } = useUrlState(activityUrl);
  const { data, error } = useQuery({ ...auditQuery(activityRequest(url)), placeholderData: keepPreviousData });
  return (
    <>
      <PageTitle name="Activity" />
      <PageHeading title="Activity">
        Every remedy that was run or refused, and every silence, maintenance window and note, newest first.
      </PageHeading>
      <ActivityFilters />
      {(error || !data) && <Pending what={data ? "the newest records" : "the audit log"} error={error} />}
      {data && <Records {...data} />}
    </>
  );
}

/** The newest record of a group that has plans left, and waits for this one's goal. */
const mayGoOn = (action: Action, newestFirst: readonly Action[]): boolean =>
  action.group !== undefined &&
  action.group.position < action.group.size &&
  action.outcome === "watching" &&
  newestFirst.find(({ group }) => group?.id === action.group?.id) === action;

function Records({ actions, total }: ActionsResult) {
  const { state: url, linkTo } = useUrlState(activityUrl);
  if (total === 0) {
    if (!Object.values(activityFilter(url)).some(Boolean)) return <Empty>No remedy has been run yet.</Empty>;
    const unfiltered = {
      search: null,
      managementCluster: null,
      cluster: null,
      labelSelector: null,
      remedy: null,
      result: null,
    };
    return (
      <Empty>
        No record matches.{" "}
        <a {...linkTo(unfiltered)} className="text-link">
          Clear the filters
        </a>
      </Empty>
    );
  }
  return (
    <>
      <ul aria-label="Audit log" className="panel divide-y divide-line overflow-hidden">
        {actions.map((action) => {
          const isOpen = action.id === url.action;
          const toggle = linkTo({ action: isOpen ? null : action.id });
          return (
            <ActionLine
              key={action.id}
              action={action}
              isOpen={isOpen}
              mayGoOn={mayGoOn(action, actions)}
              toggle={toggle}
            />
          );
        })}
      </ul>
      {actions.length < total && (
        <p className="text-xs text-muted">
          These are the newest {actions.length} of {total}.{" "}
          {actions.length < MOST_RECORDS ? (
            <a {...linkTo({ limit: actions.length * 2 })} className="text-link">
              Show more
            </a>
          ) : (
            "The export has them all."
          )}
        </p>
      )}
    </>
  );
}
