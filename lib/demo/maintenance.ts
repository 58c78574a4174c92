import type { MaintenanceWindow } from "@/lib/api/maintenance";
import { days, hours, timestamp } from "@/lib/kube/time";

/** It lies two nights ahead, so that it silences nothing that the demo is there to show. */
export function demoWindow(now: number): MaintenanceWindow {
  const start = now - (now % days(1)) + days(2) + hours(2);
  return {
    id: "3f6c1c0e-7a52-4d0b-9b1e-5d2a8c4e9f10",
    actor: "ana@example.com",
    reason: "Upgrade the search clusters to v1.35",
    createdAt: timestamp(now - hours(20)),
    startsAt: timestamp(start),
    endsAt: timestamp(start + hours(3)),
    labelSelector: "team=search,env=prod",
    managementClusters: ["us-east"],
    severity: "warning",
    public: true,
  };
}
