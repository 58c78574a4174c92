import type { MaintenanceWindow } from "@/lib/api/silences";
import type { Availability } from "@/lib/api/status";
import { days, hours, minutes, timestamp } from "@/lib/kube/time";

/** What the demo shows unless the config says otherwise. */
export const DEMO_DISPLAY = {
  labels: ["team", "env"],
  links: [
    { name: "Grafana", url: "https://grafana.example.com/d/cluster?var-namespace={namespace}&var-cluster={name}" },
    { name: "Argo CD", url: "https://argocd.example.com/applications/{labels.team}-{name}" },
  ],
};

/** The demo's maintenance window lies two nights ahead, so that it silences nothing that the demo is there to show. */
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

const team = (...values: string[]) => ({ matchExpressions: [{ key: "team", operator: "In", values }] });

export const DEMO_COMPONENTS = [
  { name: "Platform", selector: team("platform") },
  { name: "Billing", selector: team("billing") },
  { name: "Payments", selector: team("payments"), showClusters: true },
  { name: "Search", selector: team("search") },
  { name: "Games", selector: team("games") },
];

/** Each component's troubles: how long ago, for how long, and which. */
const TROUBLES: Record<string, [number, number, Availability][]> = {
  Platform: [
    [minutes(47), minutes(47), "degraded"],
    [days(33), minutes(18), "outage"],
  ],
  Billing: [
    [days(12), hours(2), "degraded"],
    [days(51), hours(1), "maintenance"],
  ],
  Payments: [[days(20), hours(2), "maintenance"]],
  Search: [[days(6), minutes(9), "degraded"]],
  Games: [[days(64), minutes(41), "outage"]],
};

/** The status page's invented history, with three days on which nobody watched. */
export function demoStatusHistory(now: number): { component: string; state: Availability; from: number; to: number }[] {
  return Object.entries(TROUBLES).flatMap(([component, troubles]) => [
    { component, state: "operational" as const, from: now - days(90), to: now - days(44) },
    { component, state: "operational" as const, from: now - days(41), to: now },
    ...troubles.map(([ago, length, state]) => ({ component, state, from: now - ago, to: now - ago + length })),
  ]);
}
