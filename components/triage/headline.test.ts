import { expect, test } from "vitest";
import type { FleetView, ManagementClusterView, StateCounts, TriageView } from "@/lib/api/views";
import { explainCounts, headline } from "./headline";

interface Situation {
  findings?: number;
  silenced?: number;
  heldUp?: number;
  causes?: number;
  pending?: number;
  states?: Partial<StateCounts>;
  source?: Partial<ManagementClusterView>;
  isCurrent?: boolean;
}

function headlineFor({
  findings = 0,
  silenced = 0,
  heldUp = 0,
  causes = findings,
  pending = 0,
  states,
  source,
  isCurrent = true,
}: Situation) {
  const triage: TriageView = {
    states: { stuck: 0, unknown: 0, paused: 0, progressing: 0, healthy: 10, ...states },
    findings: [],
    findingCount: findings,
    causeCount: causes,
    pendingCount: pending,
    clustersHeldUp: heldUp,
    advisories: [],
  };
  const fleet: FleetView = {
    findings,
    silenced,
    managementClusters: [
      { name: "eu-west", mode: "live", syncStatus: "connected", notChecked: [], clusters: 10, ...source },
    ],
  };
  return headline(triage, fleet, isCurrent);
}

test.each<[string, Situation]>([
  ["Nothing needs attention", {}],
  ["Nothing in this dump needs attention", { source: { mode: "dump" } }],
  ["5 causes hold up 42 clusters", { findings: 5, heldUp: 42 }],
  ["1 cause holds up 1 cluster", { findings: 1, heldUp: 1 }],
  ["1 cause holds up 1 cluster", { findings: 3, causes: 1, heldUp: 1 }],
  ["Nothing needs attention yet", { pending: 2 }],
  ["3 providers are down", { pending: 3, source: { providers: { state: "down", providersDown: 3, webhooksDown: 0 } } }],
  ["1 finding needs attention", { findings: 1 }],
  ["2 clusters are stuck", { states: { stuck: 2 } }],
  ["1 silenced finding is still open", { silenced: 1, states: { stuck: 1 } }],
  ["Cannot see all of eu-west", { silenced: 1, source: { syncStatus: "lost" } }],
  ["Still reading eu-west", { source: { syncStatus: "connecting" } }],
  ["Cannot see all of eu-west", { source: { syncStatus: "partial" } }],
  ["Cannot see all of eu-west", { source: { syncStatus: "lost" } }],
  ["The state of 1 cluster is unknown", { states: { unknown: 1 } }],
  ["No clusters found", { states: { healthy: 0 } }],
  ["The fleet’s present state is unknown", { isCurrent: false }],
  ["Last known: 2 causes hold up 3 clusters", { findings: 2, heldUp: 3, isCurrent: false }],
])("%s: %j", (expected, situation) => {
  expect(headlineFor(situation)).toBe(expected);
});

test.each([
  ["", {}],
  ["The clusters held up are 2 stuck and 3 unknown.", { clustersHeldUp: 5, statesHeldUp: { stuck: 2, unknown: 3 } }],
  ["Of the 3 findings, 1 holds up no cluster yet.", { findingCount: 3 }],
  [
    "The clusters held up are 2 stuck. 1 more cluster is stuck but not named below, for example because of a silence or a move.",
    { states: { stuck: 3 } },
  ],
])("counts that differ say why: %s", (expected, counts) => {
  const agreeing = {
    findingCount: 2,
    causeCount: 2,
    clustersHeldUp: 2,
    states: { stuck: 2 },
    statesHeldUp: { stuck: 2 },
  };
  expect(explainCounts({ ...agreeing, ...counts })).toBe(expected);
});
