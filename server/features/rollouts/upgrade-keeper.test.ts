import { expect, test, vi } from "vitest";
import { CacheReader } from "@/lib/capi/cache/cache-reader";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate } from "@/lib/demo/draft";
import { cacheOf, diagnosisOf, objectsOf, trimAll } from "@/lib/testing/diagnose";
import { judgeReadiness } from "@/lib/upgrades/readiness";
import { NO_UPGRADE_HISTORY } from "@/lib/upgrades/record";
import { inspectAhead } from "./upgrade-keeper";

test("a request for any version then reads only the clusters that have changed since", async () => {
  const [a, b] = ["a", "b"].map((name) => buildCluster({ name }));
  const cache = cacheOf("mgmt", objectsOf(a, b));
  const diagnosis = diagnosisOf([cache]);
  function readFor(to: string): string[] {
    const reads = vi.spyOn(CacheReader.prototype, "membersOf");
    judgeReadiness({ diagnosis, history: NO_UPGRADE_HISTORY, timeIn: () => NOW }, diagnosis.clusters(), to);
    const names = new Set(reads.mock.calls.map(([, name]) => name));
    reads.mockRestore();
    return [...names];
  }

  await inspectAhead(diagnosis);
  expect([readFor("v1.34.3"), readFor("v1.35.0")]).toEqual([[], []]);
  annotate(b.cluster, "cluster.x-k8s.io/paused");
  for (const object of trimAll([b.cluster])) diagnosis.invalidate("mgmt", cache.put(object));
  diagnosis.run(NOW);
  await inspectAhead(diagnosis, AbortSignal.abort());
  expect(readFor("v1.34.3")).toEqual(["b"]);
});
