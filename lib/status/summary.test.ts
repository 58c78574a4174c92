import { expect, test } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { days, hours, minutes } from "@/lib/kube/time";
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
    text: "Shop has an outage.",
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
