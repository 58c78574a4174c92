import { Elapsed } from "@/components/fleet/elapsed";
import { Moment } from "@/components/ui/moment";
import { shortObject } from "@/components/ui/object-name";
import { Status } from "@/components/ui/status";
import type { TimelineEntry } from "@/lib/api/changes";
import type { TimelineType } from "@/lib/api/vocabulary";

export const TYPE_WORDS: Record<TimelineType, { one: string; many: string }> = {
  finding: { one: "Finding", many: "Findings" },
  action: { one: "Action", many: "Actions" },
  change: { one: "Change", many: "Spec changes" },
  event: { one: "Event", many: "Warning events" },
  condition: { one: "Condition", many: "Conditions" },
  lifecycle: { one: "Lifecycle", many: "Lifecycle" },
};

export function TimelineLine({ entry, managementCluster }: { entry: TimelineEntry; managementCluster: string }) {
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
