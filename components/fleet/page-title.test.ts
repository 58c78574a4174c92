import { expect, test } from "vitest";
import type { FleetView } from "@/lib/api/views";
import { titleMark } from "./page-title";

const CALM = { findings: 0, silenced: 0, stuck: 0, unknown: 0, managementClusters: [{ syncStatus: "connected" }] };

test.each([
  [undefined, {}],
  ["3", { findings: 3, unknown: 1 }],
  ["?", { unknown: 1 }],
  ["?", { silenced: 1, managementClusters: [{ syncStatus: "partial" }] }],
  ["silenced", { silenced: 1, stuck: 1 }],
  ["stuck", { stuck: 1 }],
])("%s: %j", (mark, change) => {
  expect(titleMark({ ...CALM, ...change } as FleetView)).toBe(mark);
});
