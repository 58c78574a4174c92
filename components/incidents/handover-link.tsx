import { useState } from "react";
import { DownloadLink } from "@/components/ui/download-link";
import { FilterSelect } from "@/components/ui/filter-select";
import type { HandoverQuery } from "@/lib/api/incidents";

const LENGTHS = Object.fromEntries([8, 12, 24, 72, 168].map((hours) => [hours, `Last ${hours} hours`]));

export function HandoverLink({ managementCluster, labelSelector }: Omit<HandoverQuery, "hours">) {
  const [hours, setHours] = useState("12");
  return (
    <div className="flex gap-2">
      <FilterSelect name="hours" label="Hours to hand over" options={LENGTHS} value={hours} onChange={setHours} />
      <DownloadLink path="/api/v1/incidents/handover" query={{ hours, managementCluster, labelSelector }}>
        Export handover
      </DownloadLink>
    </div>
  );
}
