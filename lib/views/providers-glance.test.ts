import { expect, test } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { buildProvider } from "@/lib/demo/provider";
import { refTo } from "@/lib/kube/identity";
import { diagnosisOf, inventoryOf, objectsOf } from "@/lib/testing/diagnose";
import { providersGlance } from "./providers-glance";

test("providers stop reading as running as soon as they go out of sight, and start again on their return", () => {
  const objects = objectsOf(buildProvider("cluster-api"), buildProvider("infrastructure-openstack"));
  const inventory = inventoryOf("west", objects);
  const diagnosis = diagnosisOf([inventory]);
  const { sight } = inventory;
  const stateAfter = (topics) => {
    diagnosis.touch("west", topics);
    diagnosis.run(NOW);
    return providersGlance(diagnosis, diagnosis.reader("west")).state;
  };
  expect(stateAfter([])).toBe("running");
  expect(stateAfter(inventory.see({ ...sight, state: "lost" }))).toBe("unknown");
  expect(stateAfter(inventory.see(sight))).toBe("running");
  const provider = objects.find(({ kind }) => kind === "Provider");
  const unseen = { ...provider, metadata: { name: "bootstrap-other", namespace: "other" } };
  expect(stateAfter(inventory.put(unseen))).not.toBe("running");
  expect(stateAfter(inventory.remove(refTo(unseen)))).toBe("running");
});
