import type { Availability } from "@/lib/api/status";

export const STATE_WORDS: Record<Availability | "no-data", string> = {
  operational: "Operational",
  maintenance: "Under maintenance",
  degraded: "Degraded",
  outage: "Outage",
  unknown: "Unknown",
  "no-data": "No data",
};
