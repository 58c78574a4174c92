"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import { count } from "@/lib/api/words";
import { HandoverLink } from "./handover-link";
import { IncidentFilters } from "./incident-filters";
import { IncidentLine } from "./incident-line";
import { IncidentsHeading } from "./incidents-heading";
import { INCIDENTS_PER_PAGE, incidentsOptions, incidentsUrl } from "./incidents-url";

/** A range such as "last 7 days" counts back from `loadedAt`, and takes in whatever opens later. */
export function IncidentsPage({ loadedAt }: { loadedAt: number }) {
  const { state: url, linkTo } = useUrlState(incidentsUrl);
  const { query, options } = incidentsOptions(url, loadedAt);
  const { data, error } = useQuery({ ...options, placeholderData: keepPreviousData });
  return (
    <>
      <IncidentsHeading title="Incidents">
        Each time that a finding opened, with its evidence and notes. None of this is on the public status page.
      </IncidentsHeading>
      <IncidentFilters rules={data?.rules ?? []} />
      {(error || !data) && <Pending what={data ? "the newest incidents" : "the incidents"} error={error} />}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted">{data && count(data.total, "incident")}</p>
        <HandoverLink {...query} />
      </div>
      {data?.total === 0 && (
        <Empty>No incident on record matches. Refloat has none for times when it was not watching.</Empty>
      )}
      {data && data.incidents.length > 0 && (
        <ul aria-label="Incidents" className="panel divide-y divide-line overflow-hidden">
          {data.incidents.map((incident) => (
            <IncidentLine key={incident.id} incident={incident} />
          ))}
        </ul>
      )}
      {data && (
        <Pager
          label="Pages of incidents"
          offset={url.offset}
          total={data.total}
          size={INCIDENTS_PER_PAGE}
          linkTo={(offset) => linkTo({ offset })}
        />
      )}
    </>
  );
}
