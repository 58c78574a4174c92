"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ListPage } from "@/components/list/list-page";
import { Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { RESULT_WORDS } from "@/components/remedies/action-status";
import { auditQuery } from "@/components/remedies/remedies";
import { Select } from "@/components/ui/fields";
import { Section } from "@/components/ui/headings";
import { DownloadLink, TextLink } from "@/components/ui/link";
import { Notice, Pending } from "@/components/ui/notice";
import { AUDIT_LABELS } from "@/lib/api/action-labels";
import type { Action, ActionsResult } from "@/lib/api/actions";
import { ActionLine } from "./action-line";
import { activityList, activityRequest, MOST_RECORDS } from "./history-url";

export function ActivityPage() {
  const list = useList(activityList);
  const { url, fields } = list;
  const query = useQuery({ ...auditQuery(activityRequest(url)), placeholderData: keepPreviousData });
  return (
    <ListPage
      title="Activity"
      intro="Every remedy that was run or refused, and every silence, maintenance window and note, newest first."
      action={
        <DownloadLink path="/api/v1/actions/export" query={activityList.filterOf(url)}>
          Export JSON Lines
        </DownloadLink>
      }
      list={list}
      searchHint="Object, person, reason or result"
      filters={
        <>
          <Select {...fields.remedy} label="Remedy" all="All remedies" options={AUDIT_LABELS} />
          <Select {...fields.result} label="Result" all="All results" options={RESULT_WORDS} />
        </>
      }
    >
      {url.action && query.data && !query.data.actions.some(({ id }) => id === url.action) && (
        <LinkedRecord id={url.action} />
      )}
      <Rows
        list={list}
        query={query}
        what="the audit log"
        empty="No remedy has been run yet."
        noMatch="No record matches."
      >
        {(page) => <Records {...page} />}
      </Rows>
    </ListPage>
  );
}

/** The record in the URL, when it is older than those listed, or a filter hides it. */
function LinkedRecord({ id }: { id: string }) {
  const close = useList(activityList).linkTo({ action: null });
  const { data, error } = useQuery(auditQuery({ id }));
  if (!data) return <Pending what="the record" error={error} />;
  const [action] = data.actions;
  if (!action)
    return (
      <Notice role="status" tone="warning" title="The record that you opened was not found.">
        No record that you may see has this id. <TextLink {...close}>Dismiss</TextLink>
      </Notice>
    );
  return (
    <Section title="The record that you opened">
      <ul className="panel overflow-hidden">
        <ActionLine action={action} isOpen mayGoOn={false} toggle={close} />
      </ul>
    </Section>
  );
}

/** The newest record of a group that has plans left, and waits for this one's goal. */
const mayGoOn = (action: Action, newestFirst: readonly Action[]): boolean =>
  action.group !== undefined &&
  action.group.position < action.group.size &&
  action.outcome === "watching" &&
  newestFirst.find(({ group }) => group?.id === action.group?.id) === action;

function Records({ actions, total }: ActionsResult) {
  const { url, linkTo } = useList(activityList);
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
            <TextLink {...linkTo({ limit: actions.length * 2 })}>Show more</TextLink>
          ) : (
            "The export has them all."
          )}
        </p>
      )}
    </>
  );
}
