import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { label } from "@/lib/demo/draft";
import { bindResourceSet, failHelmRelease } from "@/lib/demo/incidents/addons";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { evidenceText, findingsIn, headlines, rulesIn, stateOf } from "@/lib/testing/diagnose";

const NO_NETWORK = "container runtime network not ready: cni plugin not initialized";

describe.each(RELEASES)("on %s", (release) => {
  test("a Helm release that fails is a finding, and its cluster is not healthy", () => {
    const draft = buildCluster({ release });
    failHelmRelease(draft, "metrics-server", "chart not found", minutes(11));
    const findings = findingsIn(draft);
    expect(headlines(findings)).toEqual(["addon-failed HelmReleaseProxy/metrics-server-edge-1"]);
    expect(evidenceText(findings[0])).toContain("chart not found");
    expect(stateOf(draft)).toBe("stuck");
  });

  test("a release that is being installed is none", () => {
    const draft = buildCluster({ release });
    const proxy = draft.addMember("HelmReleaseProxy", "cilium", { age: hours(1) });
    draft.oldConditions(proxy, ["HelmReleaseReady=False/PreparingToHelmInstall"], { ago: hours(1), severity: "Info" });
    expect(rulesIn(draft)).toEqual([]);
  });

  test.each([
    ["calico", ["addon-failed"]],
    ["metrics-server", ["addon-failed", "node-unhealthy"]],
  ])("beside Nodes without a network, a failed %s gives %j", (chart, rules) => {
    const draft = buildCluster({ release });
    failHelmRelease(draft, chart, "chart not found", hours(1));
    for (const machine of [...draft.members, ...draft.workers]) breakNode(draft, machine, hours(1), NO_NETWORK);
    expect([...new Set(rulesIn(draft))].sort()).toEqual(rules);
  });

  test("a failed upgrade of the network plugin does not explain one Node that lost its kubelet", () => {
    const draft = buildCluster({ release });
    failHelmRelease(draft, "calico", "upgrade failed", hours(2));
    breakNode(draft, draft.worker(), hours(1));
    expect(rulesIn(draft).sort()).toEqual(["addon-failed", "node-unhealthy"]);
  });

  test("a cloud controller that is not installed explains a server without a Node", () => {
    const draft = buildCluster({ release });
    failHelmRelease(draft, "cloud-provider-example", "chart not found", hours(1));
    addWorker(draft, "node", hours(1));
    expect(rulesIn(draft)).toEqual(["addon-failed"]);
  });

  test.each([
    [true, []],
    [false, ["ConfigMap storage failed to apply"]],
    [undefined, ["ConfigMap storage was never applied to this cluster"]],
  ])("a set whose binding says applied: %s, beside its condition that is True", (applied, evidence) => {
    const draft = buildCluster({ release });
    bindResourceSet(draft, "storage", applied, hours(1));
    expect(findingsIn(draft).map(evidenceText)).toEqual(evidence);
  });

  test("a set that fails on another cluster is no fault of this one", () => {
    const draft = buildCluster({ release });
    const resourceSet = bindResourceSet(draft, "storage", true, hours(1));
    draft.oldConditions(resourceSet, ["ResourcesApplied=False/ApplyFailed"], {
      ago: hours(1),
      message: "no such kind",
    });
    expect(rulesIn(draft)).toEqual([]);
  });

  test("a set that no longer selects the cluster is passed over", () => {
    const draft = buildCluster({ release });
    bindResourceSet(draft, "storage", false, hours(1));
    label(draft.cluster, "addons", "none");
    expect(rulesIn(draft)).toEqual([]);
  });

  describe("a network plugin's set with a Secret of the wrong type, and so no binding", () => {
    function withUnusableSet() {
      const draft = buildCluster({ release });
      const resourceSet = bindResourceSet(draft, "calico", undefined, hours(3));
      draft.remove(draft.find("ClusterResourceSetBinding", draft.name));
      const message = "unsupported secret type";
      draft.oldConditions(resourceSet, ["ResourcesApplied=False/WrongSecretType"], { ago: hours(3), message });
      return draft;
    }

    test("is found, and blocks nothing while the Nodes are ready", () => {
      const draft = withUnusableSet();
      expect(findingsIn(draft)).toMatchObject([
        { rule: "addon-failed", clusters: ["retail/edge-1"], nonBlocking: true },
      ]);
      expect(stateOf(draft)).toBe("healthy");
    });

    test("is the one finding, and critical, where the Nodes lack a network", () => {
      const draft = withUnusableSet();
      for (const machine of [...draft.members, ...draft.workers]) breakNode(draft, machine, hours(1), NO_NETWORK);
      const findings = findingsIn(draft);
      expect(findings).toMatchObject([{ rule: "addon-failed", severity: "critical", clusters: ["retail/edge-1"] }]);
      expect(findings[0].nonBlocking).toBeUndefined();
      expect(stateOf(draft)).toBe("stuck");
    });

    test("does not hide a Node that fails for another reason", () => {
      const draft = withUnusableSet();
      breakNode(draft, draft.member(), hours(1));
      expect(rulesIn(draft).sort()).toEqual(["addon-failed", "node-unhealthy"]);
    });
  });
});
