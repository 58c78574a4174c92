import { expect, test } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { buildProvider } from "@/lib/demo/provider";
import { refTo } from "@/lib/kube/identity";
import { cacheOf, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { providersGlance } from "./report";

test("providers stop reading as running as soon as they become unreadable, and start again on their return", () => {
  const objects = objectsOf(buildProvider("cluster-api"), buildProvider("infrastructure-openstack"));
  const cache = cacheOf("west", objects);
  const diagnosis = diagnosisOf([cache]);
  const { syncStatus } = cache;
  const stateAfter = (indexKeys) => {
    diagnosis.invalidate("west", indexKeys);
    diagnosis.run(NOW);
    return providersGlance(diagnosis, diagnosis.reader("west")).state;
  };
  expect(stateAfter([])).toBe("running");
  expect(stateAfter(cache.setSyncStatus({ ...syncStatus, state: "lost" }))).toBe("unknown");
  expect(stateAfter(cache.setSyncStatus(syncStatus))).toBe("running");
  const provider = objects.find(({ kind }) => kind === "Provider");
  const unseen = { ...provider, metadata: { name: "bootstrap-other", namespace: "other" } };
  expect(stateAfter(cache.put(unseen))).not.toBe("running");
  expect(stateAfter(cache.remove(refTo(unseen)))).toBe("running");
});
