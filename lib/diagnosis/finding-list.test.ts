import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseServer } from "@/lib/demo/incidents/failures";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { buildProvider } from "@/lib/demo/provider";
import { refTo } from "@/lib/kube/identity";
import { hours } from "@/lib/kube/time";
import { diagnosisOf, cacheOf, objectsOf } from "@/lib/testing/diagnose";

test("the list follows clusters and symptoms as they join and leave a finding, and leaves other findings alone", () => {
  const [provider, stalled, joining] = [
    buildProvider("infrastructure-openstack"),
    buildCluster(),
    buildCluster({ name: "edge-2" }),
  ];
  const elsewhere = buildCluster({ name: "edge-3" });
  provider.scaleToZero(hours(3));
  loseServer(elsewhere, elsewhere.worker(), hours(2));
  const fleet = [cacheOf("west", objectsOf(provider, stalled)), cacheOf("east", objectsOf(elsewhere))];
  const [west] = fleet;
  const diagnosis = diagnosisOf(fleet);
  const inEast = () => diagnosis.findings().find(({ managementCluster }) => managementCluster === "east");
  const untouched = inEast();

  function after(draft, change = (object) => west.put(object)) {
    for (const object of objectsOf(draft)) diagnosis.invalidate("west", change(object));
    diagnosis.run(NOW);
    expect(diagnosis.findings()).toEqual(diagnosisOf(fleet).findings());
    return diagnosis.findings().find(({ rule }) => rule === "provider-down");
  }
  expect(after(joining).clusters).toEqual(["retail/edge-1", "retail/edge-2"]);
  addWorker(stalled, "server", hours(2));
  expect(after(stalled).symptoms).not.toEqual([]);
  expect(after(stalled, (object) => (object.metadata.namespace ? west.remove(refTo(object)) : []))).toMatchObject({
    clusters: ["retail/edge-2"],
    symptoms: [],
  });
  expect(after(buildProvider("infrastructure-openstack"))).toBeUndefined();
  expect(inEast()).toBe(untouched);
});
