import { expect, test } from "vitest";
import { trim } from "@/lib/capi/providers";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, label, set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { buildProvider } from "@/lib/demo/provider";
import { refTo } from "@/lib/kube/identity";
import { hours, minutes } from "@/lib/kube/time";
import { RULES } from "@/lib/rules";
import { cacheOf, diagnose, diagnosisOf, headlines, objectsOf } from "@/lib/testing/diagnose";

test("a finding appears when it falls due, with no event, and the patience can be set", () => {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), minutes(5));
  const diagnosis = diagnose(draft);
  expect([diagnosis.findings(), diagnosis.wakeAt]).toEqual([[], NOW + minutes(10)]);
  diagnosis.run(diagnosis.wakeAt);
  expect(diagnosis.findings()).toMatchObject([{ rule: "drain-blocked" }]);

  const patienceOf = (rule, name) => (rule === "drain-blocked" && name === "hasty" ? minutes(1) : undefined);
  const fleet = ["hasty", "calm"].map((name) => cacheOf(name, objectsOf(draft)));
  const drains = diagnosisOf(fleet, NOW, { patienceOf })
    .findings()
    .filter(({ rule }) => rule === "drain-blocked");
  expect(drains).toMatchObject([{ managementCluster: "hasty" }]);
});

test("a dump's clock stands still", () => {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), minutes(5));
  const diagnosis = diagnosisOf([cacheOf("dump", objectsOf(draft))], NOW + hours(9), { clockOf: () => NOW });
  expect([diagnosis.findings(), diagnosis.wakeAt]).toEqual([[], Infinity]);
});

test("what has no timestamp is timed from when it was first seen", () => {
  const draft = buildCluster({ release: "v1.6" });
  const cache = cacheOf("mgmt", objectsOf(draft));
  const diagnosis = diagnosisOf([cache]);
  annotate(draft.controlPlane, "cluster.x-k8s.io/paused");
  diagnosis.invalidate("mgmt", cache.put(trim(draft.controlPlane)));
  diagnosis.run(NOW);
  expect(diagnosis.findings()).toEqual([]);
  expect(diagnosis.pending()).toEqual([]);
  diagnosis.run(NOW + minutes(29));
  expect(diagnosis.findings()).toEqual([]);
  diagnosis.run(NOW + minutes(30));
  expect(diagnosis.findings()).toMatchObject([{ rule: "paused", since: "2026-06-01T12:00:00Z" }]);
});

test("each scope runs again only for what it read", () => {
  const runs = [];
  const spy = (scope, describe) => ({
    id: scope,
    scope,
    severity: "info",
    patience: 0,
    detect: (subject) => (runs.push(`${scope} ${describe(subject)}`), []),
  });
  const rules = [
    spy("cluster", (cluster) => `${cluster.managementCluster}/${cluster.name}`),
    spy(
      "namespace",
      ({ reader, namespace }) => (reader.inNamespace(namespace), `${reader.managementCluster}/${namespace}`),
    ),
    spy("management", (reader) => (reader.ofKind({ group: "", kind: "Secret" }), reader.managementCluster)),
    spy("fleet", (clusters) => clusters.map(({ managementCluster }) => managementCluster).join("+")),
  ];
  const [twin, single] = [buildCluster(), buildCluster({ name: "single", namespace: "lab" })];
  const west = cacheOf("west", objectsOf(twin, single));
  const diagnosis = diagnosisOf([west, cacheOf("east", objectsOf(twin))], NOW, { rules });
  const after = (indexKeys) => {
    runs.length = 0;
    diagnosis.invalidate("west", indexKeys);
    diagnosis.run(NOW);
    return runs.toSorted();
  };

  expect(after(west.put(trim(set(single.worker().server, { "status.ready": false }))))).toEqual([
    "cluster west/single",
  ]);
  expect(after(west.put(trim(set(twin.cluster, { "status.phase": "Failed" }))))).toEqual([
    "cluster west/edge-1",
    "fleet east+west",
  ]);
  label(single.cluster, "team", "blue");
  expect(after(west.put(trim(single.cluster)))).toEqual(["cluster west/single", "namespace west/lab"]);
  expect(after(west.remove(refTo(single.find("Secret", "single-ca"))))).toEqual([
    "cluster west/single",
    "management west",
    "namespace west/lab",
  ]);
  expect(after(single.objects.flatMap((object) => west.remove(refTo(object))))).toEqual(["management west"]);
  expect(diagnosis.clusters()).toHaveLength(2);
});

test("a rule that throws makes its cluster unknown, and the other rules still run", () => {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), hours(1));
  const broken = { id: "broken", scope: "cluster", severity: "info", patience: 0, detect: () => JSON.parse("{") };
  const diagnosis = diagnosisOf([cacheOf("mgmt", objectsOf(draft))], NOW, { rules: [broken, ...RULES] });
  expect(diagnosis.findings().map(({ rule }) => rule)).toEqual(["drain-blocked", "unreadable"]);
  expect(diagnosis.clusters()).toMatchObject([{ state: "unknown", reason: "Refloat could not apply the rule broken" }]);
});

test("a cycle of owners, and another project's Cluster, change nothing", () => {
  const draft = buildCluster();
  const { infrastructure, server } = draft.worker();
  const own = (object, { apiVersion, kind, metadata }) =>
    (object.metadata.ownerReferences = [{ apiVersion, kind, name: metadata.name }]);
  own(infrastructure, server);
  own(draft.deployment, draft.machineSet);
  own(draft.cluster, draft.cluster);
  draft.add(
    "Cluster",
    "edge-1",
    { age: hours(9) },
    { apiVersion: "postgresql.cnpg.io/v1", "status.failureReason": "Down" },
  );
  const diagnosis = diagnose(draft);
  expect([headlines(diagnosis.findings()), diagnosis.clusters().map(({ state }) => state)]).toEqual([[], ["healthy"]]);
});

test("a provider's Lease being renewed reruns no rule", () => {
  const provider = buildProvider("infrastructure-openstack");
  const cache = cacheOf("mgmt", objectsOf(buildCluster(), provider));
  const diagnosis = diagnosisOf([cache]);
  provider.renewLease(-2000);
  diagnosis.invalidate("mgmt", cache.put(trim(provider.lease)));
  expect(diagnosis.isSettled).toBe(true);
});
