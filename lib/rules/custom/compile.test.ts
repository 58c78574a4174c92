import { describe, expect, test } from "vitest";
import { isCustomRule } from "@/lib/api/vocabulary";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker, exhaustQuota } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { rankOf, rankOfCustom } from "@/lib/diagnosis/causes";
import { refTo } from "@/lib/kube/identity";
import { days, hours, minutes, timestamp } from "@/lib/kube/time";
import { cacheOf, diagnosisOf, headlines, objectsOf, trimAll } from "@/lib/testing/diagnose";
import { RULE_IDS, RULES } from "..";
import { compile } from "./compile";
import { CAUSES_OF_CUSTOM, SYMPTOMS_OF_CUSTOM } from "./definition";

const MACHINE = { group: "cluster.x-k8s.io", kind: "Machine" };
const NO_DRIVER = { ...MACHINE, condition: { type: "DriverReady", status: ["False"] } };
const FAILED = { group: "velero.io", kind: "Backup", field: { path: "status.phase", value: ["Failed"] } };
const OF_EDGE = { labels: { "cluster.x-k8s.io/cluster-name": "edge-1" } };

const settingsOf = (match, more = {}) => {
  const words = { summary: "Ours", advice: "Ask us." };
  const rule = { id: "custom-a", match, patience: minutes(10), severity: "warning", blocking: true, ...words, ...more };
  return { rules: [...RULES, ...compile(rule)] };
};
const run = (objects, match, more) => diagnosisOf([cacheOf("mgmt", objects)], NOW, settingsOf(match, more));
const causes = (...given) => headlines(run(...given).findings());
const backup = (metadata = {}, status = { phase: "Failed" }) =>
  trimAll([
    {
      apiVersion: "velero.io/v1",
      kind: "Backup",
      metadata: { name: "nightly", namespace: "retail", creationTimestamp: timestamp(NOW - hours(1)), ...metadata },
      status,
    },
  ]);

test("no built-in id can clash with a custom one, and a custom rule lies between its causes and its symptoms", () => {
  expect(RULE_IDS.filter(isCustomRule)).toEqual([]);
  expect(CAUSES_OF_CUSTOM).toEqual(["extension-down", "move-interrupted", "paused", "provider-down", "webhook-down"]);
  expect(CAUSES_OF_CUSTOM.filter((id) => rankOf(id) >= rankOfCustom())).toEqual([]);
  expect(SYMPTOMS_OF_CUSTOM.filter((id) => rankOf(id) <= rankOfCustom())).toEqual([]);
});

describe.each(RELEASES)("in a cluster's tree on %s", (release) => {
  function withoutDrivers(ago) {
    const draft = buildCluster({ release });
    for (const { machine } of draft.workers.slice(0, 2))
      draft.oldConditions(machine, ["DriverReady=False/Missing"], { ago, message: "no module", severity: "Info" });
    return draft;
  }

  test("Machines share a finding once the patience has run out, and it offers no remedy", () => {
    const early = run(objectsOf(withoutDrivers(minutes(5))), NO_DRIVER);
    expect([early.findings(), early.pending()]).toMatchObject([[], [{ dueAt: timestamp(NOW + minutes(5)) }]]);
    const diagnosis = run(objectsOf(withoutDrivers(minutes(15))), NO_DRIVER);
    expect(diagnosis.findings()).toMatchObject([
      {
        rule: "custom-a",
        object: "MachineSet/retail/edge-1-workers-r1",
        clusters: ["retail/edge-1"],
        since: timestamp(NOW - minutes(15)),
        summary: "2 objects: Ours: no module",
        evidence: Array(2).fill({ detail: "DriverReady is False (Missing): no module" }),
        advice: "Ask us.",
        remedies: [],
      },
    ]);
    expect(diagnosis.clusters()).toMatchObject([{ state: "stuck", reason: "2 objects: Ours: no module" }]);
  });

  test.each([
    [1, { condition: { ...NO_DRIVER.condition, reason: ["Old", "Missing"] } }],
    [0, { condition: { ...NO_DRIVER.condition, reason: ["Old"] } }],
    [0, { condition: { type: "DriverReady", status: ["True", "Unknown"] } }],
    [0, { kind: "MachineSet" }],
    [1, { selector: { matchLabels: OF_EDGE.labels } }],
    [0, { selector: { matchLabels: { gpu: "yes" } } }],
    [1, { field: { path: "status.phase", value: ["Running"] } }],
    [0, { field: { path: "status.phase", value: ["Failed"] } }],
  ])("%i findings with %j", (expected, narrower) => {
    expect(causes(objectsOf(withoutDrivers(minutes(15))), { ...NO_DRIVER, ...narrower })).toHaveLength(expected);
  });

  test("it folds under a pause that came first", () => {
    const draft = withoutDrivers(hours(1));
    pauseCluster(draft, hours(2));
    expect(run(objectsOf(draft), NO_DRIVER).findings()).toMatchObject([
      { rule: "paused", symptoms: Array(2).fill({ rule: "custom-a" }) },
    ]);
  });

  test("it takes the catch-all's place, but not while it is pending, an advisory or not blocking", () => {
    const draft = buildCluster({ release });
    const { machine } = draft.worker();
    draft.oldConditions(machine, ["Ready=False/Odd", "DriverReady=False/Missing"], { ago: hours(2) });
    draft.newConditions(machine, ["Ready=False/Odd"], { ago: hours(2) });
    const rules = (more) =>
      run(objectsOf(draft), NO_DRIVER, more)
        .findings()
        .map(({ rule }) => rule)
        .sort();
    expect(rules()).toEqual(["custom-a"]);
    expect(rules({ patience: days(1) })).toEqual(["unexplained"]);
    for (const more of [{ severity: "info" }, { blocking: false }, { explains: [] }])
      expect(rules(more)).toEqual(["custom-a", "unexplained"]);
  });

  test("it explains a built-in rule, or folds under one, only if it says so", () => {
    const draft = buildCluster({ release });
    const { machine } = exhaustQuota(draft, hours(1));
    draft.oldConditions(machine, ["DriverReady=False/Missing"], { ago: hours(1) });
    expect(causes(objectsOf(draft), NO_DRIVER)).toHaveLength(2);
    expect(run(objectsOf(draft), NO_DRIVER, { explains: ["infrastructure-error"] }).findings()).toMatchObject([
      { rule: "custom-a", symptoms: [{ rule: "infrastructure-error" }] },
    ]);
    expect(run(objectsOf(draft), NO_DRIVER, { explainedBy: ["infrastructure-error"] }).findings()).toMatchObject([
      {
        rule: "infrastructure-error",
        symptoms: expect.arrayContaining([expect.objectContaining({ rule: "custom-a" })]),
      },
    ]);
  });

  test("an object without the cluster's label is one finding, as is a Machine without its Cluster", () => {
    const draft = buildCluster({ release });
    const infrastructure = draft.find("OpenStackCluster", "edge-1");
    set(infrastructure, { "metadata.labels": {}, "status.phase": "Failed" });
    const found = run(objectsOf(draft), { ...FAILED, group: refTo(infrastructure).group, kind: infrastructure.kind });
    expect(found.findings()).toMatchObject([{ rule: "custom-a", clusters: ["retail/edge-1"] }]);

    const pasted = trimAll([withoutDrivers(hours(1)).worker().machine]);
    expect(causes(pasted, NO_DRIVER).filter((line) => line.startsWith("custom-a"))).toHaveLength(1);
  });
});

describe("outside a cluster's tree", () => {
  const healthy = objectsOf(buildCluster());

  test.each([
    ["names the cluster", OF_EDGE, ["retail/edge-1"], "stuck"],
    ["names none", {}, [], "healthy"],
    ["names one that is not in its namespace", { ...OF_EDGE, namespace: "velero" }, [], "healthy"],
    ["is cluster-scoped", { namespace: undefined }, [], "healthy"],
  ])("an object that %s", (_, metadata, clusters, state) => {
    const diagnosis = run([...healthy, ...backup(metadata)], FAILED);
    expect(diagnosis.findings()).toMatchObject([
      { rule: "custom-a", clusters, sinceIsLowerBound: true, evidence: [{ detail: "status.phase is Failed" }] },
    ]);
    expect(diagnosis.clusters()[0].state).toBe(state);
  });

  test("one whose Cluster goes and returns is one finding throughout", () => {
    const cache = cacheOf("mgmt", [...healthy, ...backup(OF_EDGE)]);
    cache.setSyncStatus({ ...cache.syncStatus, isDump: false });
    const diagnosis = diagnosisOf([cache], NOW, settingsOf(FAILED, { patience: 0 }));
    const cluster = healthy.find(({ kind }) => kind === "Cluster");
    const after = (indexKeys) => {
      diagnosis.invalidate("mgmt", indexKeys);
      diagnosis.run(NOW);
      return diagnosis.findings().flatMap(({ rule, clusters }) => (rule === "custom-a" ? [clusters] : []));
    };
    expect([after(cache.remove(refTo(cluster))), after(cache.put(cluster))]).toEqual([[[]], [["retail/edge-1"]]]);
  });

  test("one that does not block leaves its cluster healthy", () => {
    const diagnosis = run([...healthy, ...backup(OF_EDGE)], FAILED, { blocking: false });
    expect([diagnosis.findings(), diagnosis.clusters()]).toMatchObject([
      [{ nonBlocking: true }],
      [{ state: "healthy" }],
    ]);
  });

  test("a pause does not explain it, and it explains only what it names", () => {
    const paused = buildCluster();
    pauseCluster(paused, hours(2));
    expect(causes([...objectsOf(paused), ...backup(OF_EDGE)], FAILED)).toHaveLength(2);
    const waiting = buildCluster();
    addWorker(waiting, "node", minutes(50));
    const objects = [...objectsOf(waiting), ...backup(OF_EDGE)];
    expect(causes(objects, FAILED)).toHaveLength(2);
    expect(causes(objects, FAILED, { explains: ["node-not-joined", "rollout-stalled", "unexplained"] })).toEqual([
      "custom-a Backup/nightly",
    ]);
  });

  test.each([[{}], [OF_EDGE]])("a field is timed from when Refloat saw it change, with metadata %j", (metadata) => {
    const cache = cacheOf("mgmt", [...healthy, ...backup(metadata, { phase: "Running" })]);
    const diagnosis = diagnosisOf([cache], NOW, settingsOf(FAILED));
    const at = (minute, phase) => {
      diagnosis.invalidate("mgmt", cache.put(backup(metadata, { phase })[0]));
      diagnosis.run(NOW + minutes(minute));
      return diagnosis.findings().length;
    };
    expect([at(1, "Failed"), at(10, "Failed"), at(11, "Failed"), at(12, "Completed")]).toEqual([0, 0, 1, 0]);
  });

  test.each([
    [1, "status.volumes.phase", ["Failed"], { volumes: [{ phase: "Done" }, { phase: "Failed" }] }],
    [1, "status.error", undefined, { error: "disk full" }],
    [0, "status.error", undefined, { error: "" }],
    [0, "status.constructor", undefined, { error: "" }],
    [1, "status.ready", [false], { ready: false }],
    [1, "status.ready", ["false"], { ready: false }],
    [0, "status.ready", [false], {}],
    [1, "status.power", [false], { power: "Off" }],
    [1, "status.version", [1.1], { version: "1.10" }],
    [0, "status.errors", [0], { errors: 2 }],
  ])("%i findings for %s = %j in %j", (expected, path, value, status) => {
    expect(causes([...healthy, ...backup({}, status)], { ...FAILED, field: { path, value } })).toHaveLength(expected);
  });

  test("a kind that is not visible is an advisory", () => {
    expect(run(healthy, FAILED).findings()).toMatchObject([
      {
        rule: "unreadable",
        severity: "info",
        summary: "Backup is not visible in mgmt, so the rule custom-a is not applied",
      },
    ]);
  });

  test("a kind that becomes unreadable is a warning, and its finding stays as it was", () => {
    const cache = cacheOf("mgmt", [...healthy, ...backup()]);
    const diagnosis = diagnosisOf([cache], NOW, settingsOf(FAILED));
    const problem = { cause: "forbidden", message: "backups is forbidden", since: NOW };
    const kinds = cache.syncStatus.kinds.map((it) => (it.kind === "Backup" ? { ...it, state: "failed", problem } : it));
    diagnosis.invalidate("mgmt", cache.setSyncStatus({ ...cache.syncStatus, kinds }));
    diagnosis.run(NOW + 1);
    expect(diagnosis.findings()).toMatchObject([
      { rule: "custom-a", stale: true },
      {
        rule: "unreadable",
        severity: "warning",
        summary: "Backup cannot be read in mgmt, so the rule custom-a is not applied",
      },
    ]);
  });
});

describe("against its CRD's schema", () => {
  const text = { type: "string", description: "Dropped" };
  const properties = {
    phase: text,
    volumes: { type: "array", items: { type: "object", properties: { phase: text } } },
    byZone: { type: "object", additionalProperties: { type: "object", properties: { phase: text } } },
    extra: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  };
  const version = (name, status, storage) => ({
    ...{ name, served: true, storage },
    schema: { openAPIV3Schema: { type: "object", properties: { spec: text, status: { type: "object", ...status } } } },
  });
  const crdOf = (versions) => ({
    ...{
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "backups.velero.io" },
    },
    spec: { group: "velero.io", scope: "Namespaced", names: { kind: "Backup", plural: "backups" }, versions },
  });
  const crd = crdOf([version("v1", { properties }, true), version("v2", { properties: { state: text } })]);
  const problemsWith = (path, definition = crd) =>
    run([...trimAll([definition]), ...backup()], { ...FAILED, field: { path } })
      .findings()
      .filter(({ summary }) => summary.includes("custom-a"));

  test.each(["phase", "volumes.phase", "byZone.west.phase", "extra.any.thing", "state"])(
    "status.%s is known",
    (path) => {
      expect(problemsWith(`status.${path}`)).toEqual([]);
    },
  );

  test.each([
    ["status.Phase", "status has byZone, extra, phase and volumes"],
    ["status.volumes.phse", "status.volumes has phase"],
    ["status.byZone.west.phse", "status.byZone.west has phase"],
    ["status.phase.name", "status.phase has no fields"],
  ])("%s is a warning", (path, detail) => {
    expect(problemsWith(path)).toMatchObject([
      {
        severity: "warning",
        summary: `Backup has no field ${path} in mgmt, so the rule custom-a is not applied`,
        evidence: [{ detail: `In version v1 of its CRD, ${detail}` }],
      },
    ]);
  });

  test("a CRD without a schema, as in an older snapshot, objects to nothing", () => {
    expect(problemsWith("status.phse", crdOf([{ name: "v1", served: true, storage: true }]))).toEqual([]);
  });

  test("only the names of the fields are kept, also through a snapshot", () => {
    const [once] = trimAll([crd]);
    expect(JSON.stringify(once)).not.toContain("Dropped");
    expect(trimAll([JSON.parse(JSON.stringify(once))])).toEqual([once]);
  });
});
