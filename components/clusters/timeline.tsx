import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Elapsed } from "@/components/fleet/elapsed";
import { Chips } from "@/components/list/filters";
import { incidentsPath } from "@/components/paths";
import { TextLink } from "@/components/ui/link";
import { Empty, Pending } from "@/components/ui/notice";
import { Status } from "@/components/ui/status";
import { Moment, shortObject } from "@/components/ui/text";
import { useUrlState } from "@/components/ui/use-url-state";
import type { TimelineEntry } from "@/lib/api/changes";
import type { ClusterId } from "@/lib/api/clusters";
import { TIMELINE_TYPES, type TimelineType } from "@/lib/api/vocabulary";
import { clusterUrl, timelineOptions, timelineRequest } from "./clusters-url";

export function Timeline({ id }: { id: ClusterId }) {
  const { state: url, linkTo } = useUrlState(clusterUrl);
  const { data, error } = useQuery({ ...timelineOptions(timelineRequest(id, url)), placeholderData: keepPreviousData });
  const hasConditions = url.type === null || url.type === "condition";
  const hidesRoutine = url.routine === "hide";
  const typeField = {
    value: url.type ?? "",
    linkTo: (type: string) => linkTo({ type: clusterUrl.type.parse(type), older: null }),
  };
  return (
    <section aria-label="Timeline" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <Chips label="Type" field={typeField} values={TIMELINE_TYPES} wordOf={(type) => TYPE_WORDS[type].many} />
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
        <TextLink
          href={incidentsPath({
            range: "all",
            managementCluster: id.managementCluster,
            cluster: `${id.namespace}/${id.name}`,
          })}
        >
          Its incidents
        </TextLink>
        {url.older && <TextLink {...linkTo({ older: null })}>Newest</TextLink>}
        {data?.nextCursor && <TextLink {...linkTo({ older: data.nextCursor })}>Older</TextLink>}
      </p>
    </section>
  );
}

const TYPE_WORDS: Record<TimelineType, { one: string; many: string }> = {
  finding: { one: "Finding", many: "Findings" },
  action: { one: "Action", many: "Actions" },
  change: { one: "Change", many: "Spec changes" },
  event: { one: "Event", many: "Warning events" },
  condition: { one: "Condition", many: "Conditions" },
  lifecycle: { one: "Lifecycle", many: "Lifecycle" },
};

function TimelineLine({ entry, managementCluster }: { entry: TimelineEntry; managementCluster: string }) {
  const { at, type, tone, object, summary, detail } = entry;
  return (
    <li className="grid grid-cols-[6rem_minmax(0,1fr)] items-baseline gap-x-4 gap-y-1 px-3.5 py-2 md:grid-cols-[6rem_minmax(0,1fr)_auto]">
      <Status tone={tone}>{TYPE_WORDS[type].one}</Status>
      <div className="wrap-anywhere max-md:order-last max-md:col-span-2">
        <p className={type === "finding" || type === "action" ? "font-semibold" : undefined}>{summary}</p>
        <p title={detail} className={`text-xs text-muted ${type === "finding" ? "" : "line-clamp-3"}`}>
          {[shortObject(object), detail].filter(Boolean).join(" · ")}
        </p>
      </div>
      <div className="text-right text-xs text-muted">
        <p className="text-ink">
          <Elapsed since={at} managementCluster={managementCluster} /> ago
        </p>
        <Moment at={at} />
      </div>
    </li>
  );
}
