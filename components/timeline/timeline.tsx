import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { clusterUrl } from "@/components/cluster/cluster-url";
import { incidentsPath } from "@/components/incidents/incidents-url";
import { FilterLink } from "@/components/ui/filter-link";
import { Link } from "@/components/ui/link";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterId } from "@/lib/api/clusters";
import { TIMELINE_TYPES } from "@/lib/api/vocabulary";
import { TimelineLine, TYPE_WORDS } from "./timeline-line";
import { timelineOptions, timelineRequest } from "./timeline-query";

export function Timeline({ id }: { id: ClusterId }) {
  const { state: url, linkTo } = useUrlState(clusterUrl);
  const { data, error } = useQuery({ ...timelineOptions(timelineRequest(id, url)), placeholderData: keepPreviousData });
  const hasConditions = url.type === null || url.type === "condition";
  const hidesRoutine = url.routine === "hide";
  return (
    <section aria-label="Timeline" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <div role="group" aria-label="Type" className="flex flex-wrap gap-1">
          {[null, ...TIMELINE_TYPES].map((type) => (
            <FilterLink key={type ?? "all"} link={linkTo({ type, older: null })} isChosen={type === url.type}>
              {type ? TYPE_WORDS[type].many : "All"}
            </FilterLink>
          ))}
        </div>
        {hasConditions && (
          <p className="text-xs text-muted">
            Routine condition changes are {hidesRoutine ? "hidden" : "shown"}.{" "}
            <a
              {...linkTo({ routine: hidesRoutine ? "show" : "hide", older: null })}
              className="inline-block py-1.5 text-link underline"
            >
              {hidesRoutine ? "Show" : "Hide"} routine changes
            </a>
          </p>
        )}
      </div>
      {(error || !data) && <Pending what={data ? "the newest entries" : "the timeline"} error={error} />}
      {data?.entries.length === 0 && (
        <Empty>
          Nothing of this kind is on record{hasConditions && hidesRoutine && ", apart from any routine changes"}.
        </Empty>
      )}
      {data && data.entries.length > 0 && (
        <ol className="panel divide-y divide-line">
          {data.entries.map((entry) => (
            <TimelineLine key={entry.id} entry={entry} managementCluster={id.managementCluster} />
          ))}
        </ol>
      )}
      <p className="flex flex-wrap gap-x-4 text-xs text-muted">
        <span className="mr-auto">
          For times when Refloat was not watching, this has only what the objects still show.
        </span>
        <Link
          href={incidentsPath({
            range: "all",
            managementCluster: id.managementCluster,
            cluster: `${id.namespace}/${id.name}`,
          })}
          className="text-link"
        >
          Its incidents
        </Link>
        {url.older && (
          <a {...linkTo({ older: null })} className="text-link">
            Newest
          </a>
        )}
        {data?.nextCursor && (
          <a {...linkTo({ older: data.nextCursor })} className="text-link">
            Older
          </a>
        )}
      </p>
    </section>
  );
}
