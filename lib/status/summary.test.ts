import { expect, test } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { days, hours, minutes, seconds } from "@/lib/kube/time";
import { statusSummary } from "@/lib/api/status";
import { summarizeStatus } from "./summary";

const span = (state, fromAgo, toAgo) => ({ component: "Shop", state, from: NOW - fromAgo, to: NOW - toAgo });
const summarize = (state, ...spans) =>
  statusSummary.parse(summarizeStatus("Status", [{ name: "Shop", state }], spans, NOW));

test("time that was not observed, or not known, is no data and counts for nothing", () => {
  const { components } = summarize(
    "operational",
    span("unknown", days(3), hours(6)),
    span("outage", hours(6), hours(3)),
    span("operational", hours(3), 0),
  );
  const [{ history, uptime }] = components;
  expect([history.length, uptime]).toEqual([90, 0.5]);
  expect(history.slice(-2)).toEqual([
    { date: "2026-05-31", state: "no-data", observed: 0 },
    { date: "2026-06-01", state: "outage", observed: 0.5 },
  ]);
});

test("where two processes saw the same time, it counts once, and the worse view wins", () => {
  const { components, incidents } = summarize(
    "operational",
    span("operational", hours(4), 0),
    span("operational", hours(4), hours(2)),
    span("outage", hours(2), hours(1)),
  );
  expect(components[0].uptime).toBe(0.75);
  expect(incidents).toMatchObject([{ resolved: true, text: "Shop had an outage for 1 h. It has recovered." }]);
});

test("an incident outlasts a restart, takes its worst state, and keeps its id when it ends", () => {
  const spans = [span("degraded", hours(2), hours(1)), span("outage", minutes(59), minutes(2))];
  const [open] = summarize("outage", ...spans, span("outage", minutes(2), 0)).incidents;
  expect(open).toMatchObject({
    state: "outage",
    startedAt: "2026-06-01T10:00:00Z",
    resolved: false,
    text: "Shop has an outage. Earlier it was degraded for at least 1 h.",
  });
  expect(summarize("operational", ...spans, span("operational", minutes(2), 0)).incidents).toMatchObject([
    { id: open.id, resolved: true },
  ]);
});

test("an incident that cannot be read is not resolved", () => {
  expect(
    summarize("unknown", span("degraded", hours(2), hours(1)), span("unknown", hours(1), 0)).incidents,
  ).toMatchObject([{ resolved: false, text: "Shop was degraded for at least 1 h. Its end was not observed." }]);
});

/** Spans of these states and lengths in seconds, one after the other, that end now. */
function sequence(...phases) {
  let ago = seconds(phases.reduce((sum, [, length]) => sum + length, 0));
  return phases.map(([state, length]) => span(state, ago, (ago -= seconds(length))));
}
const incidentAfter = (...phases) => summarize(phases.at(-1)[0], ...sequence(...phases)).incidents[0];

const BRIEF_OUTAGE = [
  ["degraded", 60],
  ["outage", 10],
  ["degraded", 120],
];
const BLIPS = [
  ["outage", 10],
  ["operational", 200],
  ["outage", 20],
  ["operational", 60],
];

test.each([
  ["Shop is degraded. Earlier it had an outage for 10 s.", BRIEF_OUTAGE],
  [
    "Shop was degraded for 3 min in all, and had an outage for 10 s. It has recovered.",
    [...BRIEF_OUTAGE, ["operational", 5]],
  ],
  ["Shop had 2 outages, for 30 s in all. It has recovered.", BLIPS],
  ["Shop had an outage for at least 30 s. It has recovered.", BLIPS.with(1, ["unknown", 200])],
  [
    "Shop had an outage for at least 10 s. It was over when next observed.",
    [
      ["outage", 10],
      ["unknown", 60],
      ["operational", 5],
    ],
  ],
  [
    "Shop had an outage for 10 s. An affected cluster was removed.",
    [
      ["outage", 10],
      ["removed", 0],
      ["operational", 5],
    ],
  ],
  [
    "Shop had an outage for 10 s. An affected cluster was removed.",
    [
      ["outage", 10],
      ["removed", 0],
      ["unknown", 5],
    ],
  ],
  [
    "Shop had an outage for 10 s, and was degraded for 20 s. It has recovered.",
    [
      ["outage", 10],
      ["removed", 0],
      ["degraded", 20],
      ["operational", 5],
    ],
  ],
])("%s (%#)", (text, phases) => {
  expect(incidentAfter(...phases)).toMatchObject({ text, resolved: /recovered|was over/.test(text) });
});

test("the phases include the healthy time between blips, and the last one is open while it lasts", () => {
  expect(incidentAfter(...BLIPS.slice(0, 3)).phases).toEqual([
    { state: "outage", startedAt: "2026-06-01T11:56:10Z", endedAt: "2026-06-01T11:56:20Z" },
    { state: "operational", startedAt: "2026-06-01T11:56:20Z", endedAt: "2026-06-01T11:59:40Z" },
    { state: "outage", startedAt: "2026-06-01T11:59:40Z" },
  ]);
});

test("an incident's updatedAt advances whenever its text changes, and never goes back", () => {
  const states = ["outage", "degraded", "unknown", "operational"];
  const everyOrder = (length) =>
    length === 0 ? [[]] : everyOrder(length - 1).flatMap((rest) => states.map((state) => [...rest, state]));
  for (const order of everyOrder(3)) {
    const looks = ["degraded", ...order].flatMap((state) => [state, state]);
    const spans = sequence(...looks.map((state) => [state, 5]));
    const seen = spans.map(
      ({ state, to }, index) =>
        summarizeStatus("Status", [{ name: "Shop", state }], spans.slice(0, index + 1), to).incidents[0],
    );
    for (const [index, { text, updatedAt }] of seen.slice(1).entries()) {
      const step = Date.parse(updatedAt) - Date.parse(seen[index].updatedAt);
      expect(step, `${looks.join()} at ${index + 1}`).toBeGreaterThanOrEqual(text === seen[index].text ? 0 : 1);
    }
  }
});

test("incidents are in the order of their start, and one that goes on is never dropped", () => {
  const blips = Array.from({ length: 25 }, (_, index) => span("outage", hours(index + 1), hours(index + 1) - 5000));
  const long = (component, fromAgo, toAgo) => ({ ...span("degraded", fromAgo, toAgo), component });
  const { incidents } = summarizeStatus(
    "Status",
    [
      { name: "Shop", state: "operational" },
      { name: "Till", state: "operational" },
      { name: "Edge", state: "degraded" },
    ],
    [...blips, long("Till", minutes(150), minutes(10)), long("Edge", days(3), 0)],
    NOW,
  );
  expect(incidents.map(({ component }) => component)).toEqual([
    "Shop",
    "Shop",
    "Till",
    ...Array(16).fill("Shop"),
    "Edge",
  ]);
});
