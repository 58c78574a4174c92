import { expect, test } from "vitest";
import { movesResult } from "@/lib/api/moves";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { bootFromImage, interruptMove } from "@/lib/demo/incidents/moves";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnoseSides, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { failReads } from "@/lib/testing/moves";
import { objections, planOn } from "@/lib/testing/plan";
import { operatorOfEverything } from "@/server/auth/caller";
import { toRow } from "@/server/features/findings/rows";
import { toMoveRow } from "./moves";
import { moves } from "./queries";
import { namespaceRows, readinessOf } from "./readiness";

const { scope } = operatorOfEverything("ana");

function sides(step, ago = hours(1)) {
  const source = buildCluster();
  return [source, interruptMove(source, step, ago)] as const;
}

const movesIn = (diagnosis, query = {}) => movesResult.parse(moves.compute({ diagnosis, scope }, query)).moves;
const verdicts = (move) => move.sides.map(({ role, verdict }) => `${role} ${verdict}`);

test.each([
  ["creating", ["source safe", "target unsafe"], { source: "present", target: "absent" }],
  ["copied", ["source safe", "target safe"], { source: "present", target: "present" }],
  ["deleting", ["source unsafe", "target safe"], { source: "absent", target: "present" }],
])("a move that stopped at %s names the safe side, and lists differences first", (step, expected, firstRow) => {
  const diagnosis = diagnoseSides(...sides(step));
  const [move, ...others] = movesIn(diagnosis);
  expect([move.state, move.step, verdicts(move), others]).toEqual(["stopped", step, expected, []]);
  expect(move.objects[0]).toMatchObject(firstRow);
  expect(toRow(diagnosis.findings()[0])).toMatchObject({ id: move.id, move: { source: "source", target: "target" } });
  expect(movesIn(diagnosis, { managementCluster: "target" })).toHaveLength(1);
  expect(movesIn(diagnosis, { namespace: "media" })).toEqual([]);
});

test("no side of a young move is safe, and the page and the guard follow the same patience", () => {
  const [source, target] = sides("deleting", minutes(3));
  const under = (patience?: number) => {
    const fleet = [cacheOf("source", objectsOf(source)), cacheOf("target", objectsOf(target))];
    const diagnosis = diagnosisOf(fleet, NOW, { patienceOf: () => patience });
    const [move] = movesIn(diagnosis);
    return [move.state, verdicts(move)[1], objections(planOn(diagnosis, "target", "resume", target.cluster))];
  };
  expect(under()).toEqual(["running", "target undecided", ["no-move-running"]]);
  expect(under(minutes(1))).toEqual(["stopped", "target safe", []]);
});

test("no side is safe while the other cannot be read", () => {
  const [source, target] = sides("deleting").map((draft, index) => cacheOf(`site-${index}`, objectsOf(draft)));
  const diagnosis = diagnosisOf([source, target]);
  const problem = { cause: "unreachable", message: "connection refused", since: NOW };
  diagnosis.invalidate(source.name, source.setSyncStatus({ ...source.syncStatus, state: "lost", problem }));
  diagnosis.run(NOW);
  expect(movesIn(diagnosis).map((move) => [move.state, ...verdicts(move)])).toEqual([
    ["unknown", "source undecided", "target undecided"],
  ]);
});

test.each([
  ["creating", "target"],
  ["creating", "source"],
  ["copied", "target"],
  ["deleting", "source"],
  ["deleting", "target"],
])("a move that stopped at %s keeps that step when the %s is lost, and nothing there is present", (step, role) => {
  const fleet = sides(step).map((draft, index) => cacheOf(["source", "target"][index], objectsOf(draft)));
  const diagnosis = diagnosisOf(fleet);
  const [before] = movesIn(diagnosis);
  const lost = fleet.find(({ name }) => name === role);
  diagnosis.invalidate(role, failReads(lost, { lastReadAt: NOW }));
  diagnosis.run(NOW);
  const [move, ...others] = movesIn(diagnosis);
  expect([move.id, move.state, move.step, others]).toEqual([before.id, "unknown", step, []]);
  expect(new Set(move.objects.map((row) => row[role]))).toEqual(new Set(["unknown"]));
  expect(toMoveRow(move)).toMatchObject({ differences: 0, unknowns: before.objects.length });
});

test("a whole side is not called safe while a third copy runs", () => {
  const fleet = [...sides("deleting"), buildCluster()].map((draft, index) =>
    cacheOf(`site-${index}`, objectsOf(draft)),
  );
  expect(movesIn(diagnosisOf(fleet)).flatMap(verdicts)).toEqual(["source unsafe", "target undecided"]);
});

test("a namespace is not ready to move while a provider on the source is down", () => {
  const provider = buildProvider("cluster-api");
  provider.scaleToZero();
  const { ready, checks } = readinessOf(diagnose(buildCluster(), provider), {
    managementCluster: "mgmt",
    namespace: "retail",
  });
  expect([ready, ...checks.filter(({ result }) => result === "failed").map(({ detail }) => detail)]).toEqual([
    false,
    "Down on the source: capi-controller-manager",
  ]);
});

test("a side whose twin is not visible is never called safe", () => {
  const [source, target] = sides("deleting");
  expect([source, target].flatMap((side) => movesIn(diagnose(side)).flatMap(verdicts))).toEqual([
    "source unsafe",
    "target whole",
  ]);
});

test("namespaces with an advisory come first, and only one that has clusters has a readiness", () => {
  const stranding = buildCluster({ namespace: "retail" });
  bootFromImage(stranding);
  const diagnosis = diagnose(buildCluster({ namespace: "media" }), stranding);
  expect(namespaceRows(diagnosis, {})).toEqual([
    { managementCluster: "mgmt", namespace: "retail", clusters: 1, advisories: 1 },
    { managementCluster: "mgmt", namespace: "media", clusters: 1, advisories: 0 },
  ]);
  const isReady = (namespace, target?) =>
    readinessOf(diagnosis, { managementCluster: "mgmt", namespace, target, allowUnchecked: "source-providers-running" })
      ?.ready;
  expect([isReady("media"), isReady("retail")]).toEqual([true, false]);
  expect([isReady("typo"), isReady("media", "typo"), isReady("media", "mgmt")]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
