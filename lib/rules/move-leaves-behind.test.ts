import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import { label, set } from "@/lib/demo/draft";
import { bootFromImage } from "@/lib/demo/incidents/moves";
import { RELEASES } from "@/lib/demo/kinds";
import { days } from "@/lib/kube/time";
import { causesIn, findingsIn, stateOf } from "@/lib/testing/diagnose";
import { objections, planFor } from "@/lib/testing/plan";

describe.each(RELEASES)("on %s", (release) => {
  const MOVE = "clusterctl.cluster.x-k8s.io/move";
  function listImages(draft) {
    const crd = crdsFor(draft.generation).find(({ spec }) => spec.names.kind === "Image");
    label(crd, "clusterctl.cluster.x-k8s.io", "false");
    draft.objects.push(crd);
    return crd;
  }

  test("a labelled Image of an unlisted kind is blamed on its CRD, until that is labelled", () => {
    const draft = buildCluster({ release });
    bootFromImage(draft);
    expect(findingsIn(draft)).toMatchObject([
      {
        rule: "move-leaves-behind",
        severity: "info",
        object: "CustomResourceDefinition//images.openstack.k-orc.cloud",
        clusters: ["retail/edge-1"],
        remedies: [{ remedy: "label-for-move" }],
      },
    ]);
    expect(stateOf(draft)).toBe("healthy");
    const crd = crdsFor(draft.generation).find(({ spec }) => spec.names.kind === "Image");
    expect(planFor(draft, "label-for-move", crd)).toMatchObject({
      allowed: true,
      steps: [
        { after: { "spec.managedOptions.onDelete": "detach" } },
        { after: { "metadata.labels.clusterctl.cluster.x-k8s.io": "" } },
      ],
      acknowledgements: [{ id: "deleted-on-source" }, { id: "target-has-crd" }],
    });
    listImages(draft);
    expect(causesIn(draft)).toEqual([]);
  });

  test("references are followed through what stays, and each cause is one advisory", () => {
    const draft = buildCluster({ release });
    const image = bootFromImage(draft);
    listImages(draft);
    set(image, { "metadata.labels": undefined, "spec.cloudCredentialsRef.secretName": "glance" });
    const secret = draft.add("Secret", "glance", { age: days(1) });
    draft.add("Secret", "unrelated", { age: days(1) });
    expect(causesIn(draft).sort()).toEqual(["move-leaves-behind Image/node-image", "move-leaves-behind Secret/glance"]);
    expect(planFor(draft, "label-for-move", secret)).toMatchObject({
      allowed: true,
      steps: [{ after: { [`metadata.labels.${MOVE}`]: "" } }],
    });
  });

  test("an owner that stays keeps its object behind, whatever the labels", () => {
    const draft = buildCluster({ release });
    const secret = draft.find("Secret", "edge-1-cloud-config");
    set(secret, {
      "metadata.ownerReferences": [
        { apiVersion: "external-secrets.io/v1", kind: "ExternalSecret", name: "cloud", uid: "1" },
      ],
    });
    expect(findingsIn(draft)).toMatchObject([{ object: "Secret/retail/edge-1-cloud-config", remedies: [] }]);
    set(secret, { "metadata.labels": undefined });
    expect(objections(planFor(draft, "label-for-move", secret))).toEqual(["helps"]);
  });

  test.each([
    ["edge-1-etcd", []],
    ["edge-1-apiserver-etcd-client", ["move-leaves-behind Secret/edge-1-apiserver-etcd-client"]],
  ])("an unowned Secret called %s gives %j", (name, causes) => {
    const draft = buildCluster({ release });
    draft.add("Secret", name, { age: days(1) });
    set(draft.controlPlane, { "spec.kubeadmConfigSpec.files": [{ contentFrom: { secret: { name } } }] });
    expect(causesIn(draft)).toEqual(causes);
  });
});
