"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ListPage } from "@/components/list/list-page";
import { Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { DateField, Select } from "@/components/ui/fields";
import { DownloadLink } from "@/components/ui/link";
import type { HandoverQuery } from "@/lib/api/incidents";
import { count } from "@/lib/api/words";
import { incidentList, incidentsOptions } from "./history-url";
import { IncidentLine } from "./incident-line";

const RANGES = {
  day: "Last 24 hours",
  week: "Last 7 days",
  month: "Last 30 days",
  all: "Any time",
  dates: "Between dates",
};

const STATES = { open: "Open", unacknowledged: "Not acknowledged", closed: "Closed" };

/** A range such as "last 7 days" counts back from `loadedAt`, and takes in whatever opens later. */
export function IncidentsPage({ loadedAt }: { loadedAt: number }) {
  const list = useList(incidentList);
  const { url, fields } = list;
  const query = useQuery({ ...incidentsOptions(url, loadedAt), placeholderData: keepPreviousData });
  return (
    <ListPage
      title="Incidents"
      intro="Each time that a finding opened, with its evidence and notes. None of this is on the public status page."
      list={list}
      filters={
        <>
          <Select {...fields.range} label="Time" options={RANGES} />
          {url.range === "dates" && <DateField {...fields.from} label="From" />}
          {url.range === "dates" && <DateField {...fields.to} label="To" />}
          <Select {...fields.state} label="State" all="Any state" options={STATES} />
          <Select {...fields.rule} label="Rule" all="Any rule" options={query.data?.rules ?? []} />
        </>
      }
    >
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted">{query.data && count(query.data.total, "incident")}</p>
        <HandoverLink {...incidentList.filterOf(url)} />
      </div>
      <Rows
        list={list}
        query={query}
        paging={{ ...list.paging, label: "Pages of incidents" }}
        what="the incidents"
        empty="No incident on record matches. Refloat has none for times when it was not watching."
      >
        {({ incidents }) => (
          <ul aria-label="Incidents" className="panel divide-y divide-line overflow-hidden empty:hidden">
            {incidents.map((incident) => (
              <IncidentLine key={incident.id} incident={incident} />
            ))}
          </ul>
        )}
      </Rows>
    </ListPage>
  );
}

const LENGTHS = Object.fromEntries([8, 12, 24, 72, 168].map((hours) => [hours, `Last ${hours} hours`]));

function HandoverLink(filter: Omit<HandoverQuery, "hours">) {
  const [hours, setHours] = useState("12");
  return (
    <div className="flex gap-2">
      <Select name="hours" label="Hours to hand over" options={LENGTHS} value={hours} onChange={setHours} />
      <DownloadLink path="/api/v1/incidents/handover" query={{ ...filter, hours }}>
        Export handover
      </DownloadLink>
    </div>
  );
}
