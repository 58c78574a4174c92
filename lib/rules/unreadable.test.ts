import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { hours, minutes } from "@/lib/kube/time";
import { cacheOf, diagnosisOf, headlines, objectsOf, trimAll } from "@/lib/testing/diagnose";

const problem = (cause) => ({ cause, message: "the server's words", since: NOW });

function watch(...drafts) {
  const cache = cacheOf("mgmt", objectsOf(...drafts));
  const other = cacheOf("other", objectsOf(buildCluster({ name: "elsewhere" })));
  const diagnosis = diagnosisOf([cache, other]);
  const clear = cache.syncStatus;
  const setSyncStatus = (syncStatus, now = NOW) => {
    diagnosis.invalidate("mgmt", cache.setSyncStatus({ ...clear, ...syncStatus }));
    diagnosis.run(now);
  };
  const failing = (name, cause) => ({
    kinds: clear.kinds.map((kind) =>
      kind.kind === name ? { ...kind, state: "failed", problem: problem(cause) } : kind,
    ),
  });
  const states = () => Object.fromEntries(diagnosis.clusters().map(({ name, state }) => [name, state]));
  return { diagnosis, setSyncStatus, failing, states };
}

test("a lost management cluster is one finding, and turns only its own clusters unknown until it is back", () => {
  const { diagnosis, setSyncStatus, states } = watch(buildCluster(), buildCluster({ name: "edge-2" }));
  setSyncStatus({ state: "lost", problem: problem("unauthorized") });
  expect([diagnosis.findings(), states()["edge-1"]]).toEqual([[], "unknown"]);
  diagnosis.run(NOW + minutes(2));
  expect(diagnosis.findings()).toMatchObject([
    {
      rule: "unreadable",
      stale: false,
      severity: "critical",
      clusters: ["retail/edge-1", "retail/edge-2"],
      summary: "Management cluster mgmt cannot be read: it rejects Refloat's credentials",
    },
  ]);
  expect(states()).toEqual({ "edge-1": "unknown", "edge-2": "unknown", elsewhere: "healthy" });
  setSyncStatus({}, NOW + minutes(3));
  expect([diagnosis.findings(), states()["edge-1"]]).toEqual([[], "healthy"]);
});

test("an unreadable kind makes only the clusters that use it unknown, and an optional kind none", () => {
  const { diagnosis, setSyncStatus, failing, states } = watch(
    buildCluster(),
    buildCluster({ name: "aws", infrastructure: "AWS" }),
  );
  setSyncStatus(failing("AWSMachine", "forbidden"));
  diagnosis.run(NOW + minutes(2));
  expect(headlines(diagnosis.findings())).toEqual([
    "unreadable CustomResourceDefinition/awsmachines.infrastructure.cluster.x-k8s.io",
  ]);
  expect(states()).toMatchObject({ "edge-1": "healthy", aws: "unknown" });
  setSyncStatus(failing("Secret", "forbidden"), NOW + minutes(3));
  expect([diagnosis.findings(), states().aws]).toEqual([[], "healthy"]);
});

test("an open finding stays, marked stale, while the kind that it cites is unreadable", () => {
  const draft = buildCluster({ release: "v1.10" });
  leaveStaleFailure(draft);
  const { diagnosis, setSyncStatus, failing } = watch(draft);
  const [open] = diagnosis.findings();
  setSyncStatus(failing("OpenStackCluster", "conversion-webhook"));
  expect(diagnosis.findings()).toMatchObject([
    { id: open.id, since: open.since, evidence: open.evidence, stale: true },
  ]);
  setSyncStatus({});
  expect(diagnosis.findings()).toEqual([open]);
});

test("old data opens no new finding", () => {
  const draft = buildCluster();
  blockDrain(draft, draft.worker(), minutes(1));
  const { diagnosis, setSyncStatus } = watch(draft);
  setSyncStatus({ state: "lost", problem: problem("unreachable") }, NOW + hours(5));
  diagnosis.run(NOW + hours(6));
  expect(diagnosis.findings().map(({ rule }) => rule)).toEqual(["unreadable"]);
});

test("a dump of Clusters alone shows nothing as missing, and no cluster as healthy", () => {
  const diagnosis = diagnosisOf([cacheOf("dump", trimAll([buildCluster().cluster]))]);
  expect(diagnosis.findings().map(({ rule, severity }) => `${rule} ${severity}`)).toEqual([
    "unreadable info",
    "unreadable info",
  ]);
  expect(diagnosis.clusters()).toMatchObject([
    { state: "unknown", reason: "No OpenStackCluster and KubeadmControlPlane is visible" },
  ]);
});

test("a dump with nothing of a cluster says so, unless it has the CRD and so shows that there is none", () => {
  const findingsAmong = (objects) => diagnosisOf([cacheOf("mgmt", objects)]).findings();
  const parts = objectsOf(buildCluster()).filter(({ kind }) => /Secret|Template|Definition/.test(kind));
  expect(findingsAmong(parts.filter(({ kind }) => kind !== "CustomResourceDefinition"))).toMatchObject([
    { rule: "unreadable", severity: "info", summary: "No Cluster is visible in mgmt, so no cluster was diagnosed" },
  ]);
  expect(findingsAmong(parts)).toEqual([]);
});
