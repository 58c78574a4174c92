import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { addWorker, exhaustQuota, reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnosisOf, findingsIn, stateOf, trimAll } from "@/lib/testing/diagnose";

const pasted = (...objects) => diagnosisOf([cacheOf("mgmt", trimAll(objects))]);
const rulesOf = (diagnosis) => diagnosis.findings().map(({ rule }) => rule);

describe.each(RELEASES)("on %s", (release) => {
  test("a healthy Machine alone is an unknown cluster, with the command that dumps the rest", () => {
    const diagnosis = pasted(buildCluster({ release }).worker().machine);
    expect(diagnosis.clusters()).toMatchObject([{ namespace: "retail", name: "edge-1", state: "unknown" }]);
    expect(diagnosis.findings()).toMatchObject([{ rule: "unreadable", severity: "info" }]);
    expect(diagnosis.findings()[0].commands).toEqual([
      expect.stringMatching(/^kubectl get cluster\.cluster\.x-k8s\.io,.*openstackmachine\..* --namespace=retail/),
    ]);
  });

  test("no single object of a healthy cluster gives more than an advisory", () => {
    const { objects } = buildCluster({ release });
    const severities = objects.flatMap((object) =>
      pasted(object)
        .findings()
        .map(({ severity }) => severity),
    );
    expect(new Set(severities)).toEqual(new Set(["info"]));
  });

  test.each([
    ["drain-blocked", (draft) => (blockDrain(draft, draft.worker(), hours(1)), draft.worker().machine)],
    ["node-unhealthy", (draft) => (breakNode(draft, draft.worker(), hours(1)), draft.worker().machine)],
    ["node-not-joined", (draft) => addWorker(draft, "node", hours(1)).machine],
    ["infrastructure-error", (draft) => exhaustQuota(draft, hours(1)).infrastructure],
    [
      "etcd-unhealthy",
      (draft) => {
        reportError(draft, draft.controlPlane, "EtcdClusterHealthy=False/EtcdClusterUnhealthy", "NOSPACE", hours(1));
        return draft.controlPlane;
      },
    ],
  ])("%s is found in one object", (rule, broken) => {
    const diagnosis = pasted(broken(buildCluster({ release, infrastructure: "AWS" })));
    expect(rulesOf(diagnosis)).toEqual([rule, "unreadable"]);
  });

  test("a reference without a name is not read, and not missing", () => {
    const draft = buildCluster({ release });
    set(draft.cluster, { "spec.infrastructureRef.name": undefined });
    expect(findingsIn(draft).map(({ summary }) => summary)).toEqual([
      "The reference to its OpenStackCluster has no name, so that object was not read",
    ]);
    expect(stateOf(draft)).toBe("unknown");
  });
});

test("an API version that is too old is named, and the cluster is not called healthy", () => {
  const draft = buildCluster({ release: "v1.6" });
  draft.cluster.apiVersion = "cluster.x-k8s.io/v1alpha3";
  expect(diagnose(draft).clusters()).toMatchObject([
    { state: "unknown", reason: "The API version v1alpha3 is too old: Refloat reads v1beta1 and v1beta2" },
  ]);
});
