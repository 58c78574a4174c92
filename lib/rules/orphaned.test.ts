import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { RELEASES } from "@/lib/demo/kinds";
import { minutes } from "@/lib/kube/time";
import { cacheOf, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { Watch } from "@/lib/testing/watch";

function live(draft) {
  const cache = cacheOf("mgmt", objectsOf(draft));
  cache.setSyncStatus({ ...cache.syncStatus, isDump: undefined });
  return { cache, diagnosis: diagnosisOf([cache]) };
}

describe.each(RELEASES)("on %s", (release) => {
  test("what a deleted Cluster leaves is one finding, and no cluster", () => {
    const draft = buildCluster({ release });
    draft.remove(draft.cluster);
    const { diagnosis } = live(draft);
    expect(diagnosis.findings()).toMatchObject([{ rule: "orphaned", severity: "warning", remedies: [] }]);
    expect(diagnosis.findings()[0].summary).toMatch(/^Cluster edge-1 does not exist, but \d+ objects of it remain$/);
    expect(diagnosis.clusters()).toEqual([]);
  });

  test("it waits from when the Cluster went, and closes when that is back", () => {
    const draft = buildCluster({ release });
    const watch = new Watch(draft);
    draft.remove(draft.cluster);
    watch.pass(minutes(20));
    draft.objects.push(draft.cluster);
    expect(watch.pass(minutes(10)).story).toEqual(["orphaned 15-20"]);
  });

  test("Secrets and templates that remain are none", () => {
    const draft = buildCluster({ release });
    draft.remove(...draft.objects.filter(({ kind }) => !/Secret|Template/.test(kind)));
    expect(live(draft).diagnosis.findings()).toEqual([]);
  });

  test("nothing is called an orphan before Clusters have been listed", () => {
    const draft = buildCluster({ release });
    draft.remove(draft.cluster);
    const { cache } = live(draft);
    const kinds = cache.syncStatus.kinds.map((it) => (it.kind === "Cluster" ? { ...it, state: "failed" } : it));
    cache.setSyncStatus({ ...cache.syncStatus, kinds });
    expect(
      diagnosisOf([cache])
        .findings()
        .map(({ rule }) => rule),
    ).toEqual(["unreadable"]);
  });
});
