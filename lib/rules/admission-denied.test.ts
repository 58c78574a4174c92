import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { wantWorkers } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn } from "@/lib/testing/diagnose";

const BY_POLICY = "is forbidden: ValidatingAdmissionPolicy 'need-owner' with binding 'all' denied request: no owner";
const BY_WEBHOOK = 'admission webhook "validate.example.com" denied the request: no owner';

describe.each(RELEASES)("on %s", (release) => {
  function deniedInEvents(name, message, ago) {
    const draft = buildCluster({ release, name });
    set(draft.controlPlane, { "spec.replicas": 5 });
    draft.oldConditions(draft.controlPlane, ["Resized=False/ScalingUp"], { ago: hours(1) });
    draft.event(draft.controlPlane, "FailedScaleUp", message, { ago });
    return draft;
  }

  function deniedInCondition(name, ago) {
    const draft = buildCluster({ release, name });
    wantWorkers(draft, 3);
    draft.oldConditions(draft.machineSet, ["Resized=False/ScalingUp"], { ago });
    // Each attempt names another Machine, which gives the conditions a new time.
    const failed = ["Ready", "MachinesCreated"].map((type) => `${type}=False/InfrastructureTemplateCloningFailed`);
    draft.oldConditions(draft.machineSet, failed, { ago: 0, message: BY_POLICY });
    return draft;
  }

  test("one policy is one finding, whether Events or conditions tell of it", () => {
    expect(findingsIn(deniedInEvents("a", BY_POLICY, minutes(40)), deniedInCondition("b", hours(1)))).toMatchObject([
      { rule: "admission-denied", object: "ValidatingAdmissionPolicy//need-owner", clusters: ["retail/a", "retail/b"] },
    ]);
  });

  test("it waits for its patience, and an Event from before the present work does not count", () => {
    expect(causesIn(deniedInCondition("a", minutes(5)))).toEqual([]);
    expect(causesIn(deniedInEvents("a", BY_POLICY, hours(2)))).toEqual(["rollout-stalled KubeadmControlPlane/a-cp"]);
  });

  test.each([
    [{}, "ValidatingWebhookConfiguration/engine"],
    [{ "cluster.x-k8s.io/provider": "infrastructure-openstack" }, "KubeadmControlPlane/a-cp"],
  ])("a webhook with the labels %j is blamed on %s", (labels, object) => {
    const draft = deniedInEvents("a", BY_WEBHOOK, minutes(40));
    const webhooks = [{ name: "validate.example.com" }];
    const fields = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name: "engine", labels }, webhooks };
    draft.add("ValidatingWebhookConfiguration", "engine", { age: hours(9) }, fields);
    expect(causesIn(draft)).toEqual([`admission-denied ${object}`]);
  });
});
