import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { annotate, set } from "@/lib/demo/draft";
import { loseServer } from "@/lib/demo/incidents/failures";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { hours } from "@/lib/kube/time";
import { diagnose, findingsIn } from "@/lib/testing/diagnose";
import { objections, planFor, planOn } from "@/lib/testing/plan";

const SKIP = "machineset.cluster.x-k8s.io/skip-preflight-checks";

const runControlPlaneAt = (draft, version) =>
  set(draft.controlPlane, { "spec.version": version, "status.version": version });

describe.each(RELEASES)("on %s", (release) => {
  function withLostWorker(options = {}) {
    const draft = buildCluster({ release, ...options });
    loseServer(draft, draft.worker(), hours(1));
    return draft;
  }
  const planOf = (draft) => planFor(draft, "replace-machine", draft.worker().machine);

  const checksPreflight = release !== "v1.6";

  test.runIf(checksPreflight).each([
    ["is being upgraded", (draft) => set(draft.controlPlane, { "spec.version": "v1.33.5" })],
    [
      "is being upgraded to a new build",
      (draft) => set(draft.controlPlane, { "spec.version": "v1.33.4+vendor10", "status.version": "v1.33.4+vendor9" }),
    ],
    ["is leaving a pre-release", (draft) => set(draft.controlPlane, { "status.version": "v1.33.4-rc.1" })],
    ["is a minor version ahead of kubeadm workers", (draft) => runControlPlaneAt(draft, "v1.34.0")],
    ["is behind the workers", (draft) => runControlPlaneAt(draft, "v1.32.0")],
  ])("no worker is deleted, or advised to be, while the control plane %s", (_, change) => {
    const draft = withLostWorker();
    change(draft);
    expect(objections(planOf(draft))).toEqual(["preflight"]);
    expect(objections(planFor(draft, "roll-out", draft.deployment))).toContain("preflight");
    const finding = findingsIn(draft).find(({ rule }) => rule === "terminal-failure");
    expect(finding).toMatchObject({ remedies: [], advice: expect.stringContaining("No new Machine would be made") });
  });

  test.runIf(checksPreflight)("a check that the MachineSet skips holds nothing back", () => {
    const draft = withLostWorker();
    runControlPlaneAt(draft, "v1.34.0");
    annotate(draft.machineSet, SKIP, "ControlPlaneIsStable");
    expect(objections(planOf(draft))).toEqual(["preflight"]);
    annotate(draft.machineSet, SKIP, "ControlPlaneIsStable, KubeadmVersionSkew");
    expect(objections(planOf(draft))).toEqual([]);
  });

  test.runIf(checksPreflight).each([
    ["v1.36.0", []],
    ["v1.37.0", ["preflight"]],
  ])("with another bootstrap provider, a control plane at %s is refused by %j", (version, refusals) => {
    const draft = withLostWorker({ controlPlane: "CK8s" });
    runControlPlaneAt(draft, version);
    expect(objections(planOf(draft))).toEqual(refusals);
  });

  test.each([
    ["v1.8.5", undefined, []],
    ["v1.8.5", "MachinePool=true,MachineSetPreflightChecks=true", ["preflight"]],
    ["v1.9.0", undefined, ["preflight"]],
    ["v1.9.0", "MachineSetPreflightChecks=false", []],
  ])("Cluster API %s with the feature gates %s refuses by %j", (version, gates, refusals) => {
    const [draft, core] = [withLostWorker(), buildProvider("cluster-api", { release })];
    runControlPlaneAt(draft, "v1.34.0");
    set(core.inventory, { version });
    if (gates) core.deployment.spec.template.spec.containers[0].args.push(`--feature-gates=${gates}`);
    expect(objections(planOn(diagnose(draft, core), "mgmt", "replace-machine", draft.worker().machine))).toEqual(
      refusals,
    );
  });

  test("the plan warns of a hook on the Machine", () => {
    const draft = withLostWorker();
    annotate(draft.worker().machine, "pre-drain.delete.hook.machine.cluster.x-k8s.io/backup");
    expect(planOf(draft)).toMatchObject({
      allowed: true,
      warnings: [expect.stringMatching(/wait for 1 hook: .*backup/)],
    });
  });
});
