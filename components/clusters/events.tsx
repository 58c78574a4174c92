import { Elapsed } from "@/components/fleet/elapsed";
import { Empty, Notice } from "@/components/ui/notice";
import { Status } from "@/components/ui/status";
import { Name, shortObject } from "@/components/ui/text";
import type { View } from "@/server/features/queries";

export function Events({ cluster: { events, eventsNotChecked, summary } }: { cluster: View<"cluster"> }) {
  return (
    <>
      {eventsNotChecked && (
        <Notice tone="info" title="Not checked.">
          {eventsNotChecked}
        </Notice>
      )}
      {events.length === 0 && !eventsNotChecked && (
        <Empty>No warnings on record. Kubernetes keeps events for about an hour.</Empty>
      )}
      {events.length > 0 && (
        <ul className="panel divide-y divide-line">
          {events.map((event) => (
            <li
              key={event.key}
              className="grid grid-cols-[5.5rem_minmax(0,1fr)] items-center gap-x-4 gap-y-1 px-3.5 py-2 md:grid-cols-[5.5rem_minmax(0,2fr)_minmax(0,3fr)_auto]"
            >
              <Status tone={event.type === "Warning" ? "warning" : "info"}>{event.type}</Status>
              <div className="flex flex-col">
                <Name className="font-medium">{event.reason}</Name>
                <Name className="text-xs text-muted">{shortObject(event.object)}</Name>
              </div>
              <p className="wrap-anywhere max-md:col-span-2">{event.message}</p>
              <p className="text-xs text-muted max-md:col-span-2 md:w-40 md:text-right">
                {event.count > 1 && `${event.count} times${event.lastSeen ? ", last " : ""}`}
                {event.lastSeen && (
                  <>
                    <Elapsed since={event.lastSeen} managementCluster={summary.managementCluster} /> ago
                  </>
                )}
              </p>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
