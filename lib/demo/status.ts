import type { Availability } from "@/lib/api/status";
import { days, hours, minutes } from "@/lib/kube/time";

const team = (...values: string[]) => ({ matchExpressions: [{ key: "team", operator: "In", values }] });

export const DEMO_COMPONENTS = [
  { name: "Platform", selector: team("platform") },
  { name: "Billing", selector: team("billing") },
  { name: "Payments", selector: team("payments"), showClusters: true },
  { name: "Search", selector: team("search") },
  { name: "Games", selector: team("games") },
];

/** By component: how long ago, for how long, and what. */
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

/** Invented, with three days on which nobody watched. */
export function demoStatusHistory(now: number): { component: string; state: Availability; from: number; to: number }[] {
  return Object.entries(TROUBLES).flatMap(([component, troubles]) => [
    { component, state: "operational" as const, from: now - days(90), to: now - days(44) },
    { component, state: "operational" as const, from: now - days(41), to: now },
    ...troubles.map(([ago, length, state]) => ({ component, state, from: now - ago, to: now - ago + length })),
  ]);
}
