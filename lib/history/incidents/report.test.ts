import { expect, test } from "vitest";
import { groupById } from "@/lib/kube/group-by";
import { days, hours } from "@/lib/kube/time";
import { certificatesByExpiry, ReportSum } from "./report";

const START = Date.UTC(2026, 5, 1);
const at = (hour) => START + hours(hour);
const period = { from: START, to: at(48) };
const ALWAYS = new Map([["west", [period]]]);

const row = (incidentId, name, from, to, more = {}) => ({
  ...{ incidentId, place: { managementCluster: "west", namespace: "shop", name, labels: { team: name[0] } } },
  ...{ rule: "drain-blocked", severity: "warning", stuckAt: 0, beganAt: at(from - 1), openedAt: at(from) },
  closed: to === undefined ? undefined : { at: at(to), ending: more.ending ?? "cleared" },
  ...more,
});

function report(rows, observed = ALWAYS) {
  const sum = new ReportSum({ period, observed, groupBy: "team" });
  for (const own of groupById(rows, ({ incidentId }) => incidentId).values())
    sum.add({ ...own[0], episodes: own.map((it) => ({ ...it, places: [it.place] })) });
  for (const steps = sum.finish(); ;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

const inHours = (list, field) => list.map((it) => it[field] / 3600);

test("time stuck counts once for each cluster, is cut to the period, and is split at midnight", () => {
  const rows = [row("1", "a1", -5, 2), row("2", "a1", 1, 3), row("3", "a2", 23, 26), row("3", "b1", 23, 25)];
  const result = report([...rows, row("4", "b2", 47)]);
  expect(inHours(result.days, "stuckSeconds")).toEqual([5, 4]);
  expect(result).toMatchObject({ incidents: 4, stuckSeconds: 9 * 3600, notObservedSeconds: 0 });
  expect(result.groups).toMatchObject([
    { value: "a", incidents: 3, stuckSeconds: 6 * 3600 },
    { value: "b", incidents: 2, stuckSeconds: 3 * 3600 },
  ]);
  expect(result.worstClusters.map(({ name }) => name)).toEqual(["a1", "a2", "b1", "b2"]);
});

test("time that was not observed is not stuck, and replicas that overlap count once", () => {
  const spans = [
    { from: at(-9), to: at(10) },
    { from: at(5), to: at(12) },
    { from: at(30), to: at(60) },
  ];
  const result = report([row("1", "a1", 0)], new Map([...ALWAYS, ["east", [period]], ["west", spans]]));
  expect(inHours(result.days, "notObservedSeconds")).toEqual([12, 6]);
  expect(inHours(result.days, "stuckSeconds")).toEqual([12, 18]);
  expect(inHours(result.managementClusters, "notObservedSeconds")).toEqual([18, 0]);
});

test("only a recovery that was seen, from a start that is known, has a time", () => {
  const result = report([
    row("quick", "a1", 1, 2),
    row("slow", "a2", 1, 30),
    row("unseen", "a3", 1, 2, { ending: "unwatched" }),
    row("folded", "a4", 1, 2, { ending: "folded" }),
    row("undated", "a5", 1, 2, { beganAt: undefined }),
    row("half", "a6", 1, 2),
    row("half", "a7", 1, 49),
  ]);
  expect(result.recovery.buckets.map(({ incidents }) => incidents)).toEqual([0, 0, 1, 0, 1]);
  expect(result.recovery).toMatchObject({ stillOpen: 1, notMeasured: 3 });
  expect(result.medianRecoverySeconds).toBe(16 * 3600);
});

test("certificates fall into one bucket each, and those of which nothing is known into none", () => {
  const left = [-1, 3, 7.5, 400, undefined];
  const result = certificatesByExpiry(
    left.map((it) => ({ name: String(it), now: START, expiresAt: it && START + days(it) })),
  );
  expect(result.buckets.map(({ clusters }) => clusters)).toEqual([1, 1, 1, 0, 0, 1]);
  expect([result.unknown, result.soonest[0].name]).toEqual([1, "-1"]);
});
