import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { addWorker, wantWorkers } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { RELEASES } from "@/lib/demo/kinds";
import { days, hours, minutes } from "@/lib/kube/time";
import { causesIn, findingsIn, rulesIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test("a missing template is named, and explains the scale-up that waits for it", () => {
    const draft = buildCluster({ release });
    wantWorkers(draft, 3);
    draft.remove(draft.find("OpenStackMachineTemplate", "edge-1-workers"));
    expect(causesIn(draft)).toEqual(["missing-reference OpenStackMachineTemplate/edge-1-workers"]);
  });

  test("an old MachineSet's template matters only where Cluster API still reads it", () => {
    const draft = buildCluster({ release });
    upgradeWorkers(draft, minutes(2));
    set(draft.machineSet, { "spec.template.spec.infrastructureRef.name": "pruned" });
    expect(rulesIn(draft)).toEqual(release === "v1.6" ? ["missing-reference"] : []);
  });

  test("clusters that share missing credentials share one finding", () => {
    const drafts = ["a", "b"].map((name) => buildCluster({ release, name }));
    for (const draft of drafts) set(draft.infrastructure, { "spec.identityRef.name": "shared" });
    expect(findingsIn(...drafts)).toMatchObject([
      { object: "Secret/retail/shared", clusters: ["retail/a", "retail/b"] },
    ]);
  });

  test("Secrets that are not visible are not missing", () => {
    const draft = buildCluster({ release });
    draft.remove(...draft.objects.filter(({ kind }) => kind === "Secret"));
    expect([causesIn(draft), stateOf(draft)]).toEqual([[], "healthy"]);
  });

  test("an Image that only the next Machine needs is an advisory, and one that a server waits for is not", () => {
    const draft = buildCluster({ release });
    const image = { imageRef: { name: "node" } };
    set(draft.find("OpenStackMachineTemplate", "edge-1-workers"), { "spec.template.spec.image": image });
    set(draft.worker().server, { "spec.image": image });
    expect(findingsIn(draft)).toMatchObject([{ object: "Image/retail/node", severity: "info" }]);
    set(addWorker(draft, "server", hours(1)).server, { "spec.image": image });
    expect(findingsIn(draft)).toMatchObject([{ object: "Image/retail/node", severity: "warning" }]);
  });

  test("a reference without a group is not missing for being guessed wrong", () => {
    const draft = buildCluster({ release, infrastructure: "AWS", controlPlane: "AWSManaged" });
    set(draft.controlPlane, { "spec.identityRef": { kind: "AWSClusterControllerIdentity", name: "default" } });
    expect(causesIn(draft)).toEqual(["missing-reference AWSClusterControllerIdentity/default"]);
    draft.add("AWSClusterControllerIdentity", "default", { age: days(9) }, { "metadata.namespace": undefined });
    expect(causesIn(draft)).toEqual([]);
  });

  test("a ClusterClass that is gone is named", () => {
    const draft = buildCluster({ release });
    set(draft.cluster, { [draft.either("spec.topology.class", "spec.topology.classRef.name")]: "standard" });
    expect(causesIn(draft)).toEqual(["missing-reference ClusterClass/standard"]);
  });
});

test("a template's Secret blocks a group that wants a Machine, also while it has none that waits", () => {
  const draft = buildCluster();
  const files = [{ contentFrom: { secret: { name: "proxy" } } }];
  set(draft.find("KubeadmConfigTemplate", "edge-1-workers"), { "spec.template.spec.files": files });
  expect(findingsIn(draft)).toMatchObject([{ severity: "info" }]);
  wantWorkers(draft, 3);
  expect(findingsIn(draft)).toMatchObject([{ object: "Secret/retail/proxy", severity: "warning" }]);
});

test("a namesake in another namespace is cited", () => {
  const draft = buildCluster();
  draft.find("OpenStackMachineTemplate", "edge-1-workers").metadata.namespace = "default";
  expect(findingsIn(draft)[0].evidence.at(-1)).toEqual({
    object: "OpenStackMachineTemplate/default/edge-1-workers",
    detail: "One of this name is in the namespace default. Was it meant for retail?",
  });
});

test("a Machine without its own parts is one finding, whose way out is to replace it", () => {
  const draft = buildCluster({ infrastructure: "AWS" });
  const { machine, infrastructure, bootstrap } = addWorker(draft, "bootstrap", hours(1));
  draft.remove(infrastructure, bootstrap);
  expect(findingsIn(draft)).toMatchObject([
    {
      summary: `Machine ${machine.metadata.name} has lost its AWSMachine and KubeadmConfig`,
      remedies: [{ remedy: "replace-machine" }],
    },
  ]);
});
