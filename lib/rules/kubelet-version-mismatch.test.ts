import { describe, test, expect } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { RELEASES } from "@/lib/demo/kinds";
import { findingsIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function running(kubelet) {
    const draft = buildCluster({ release, version: "v1.33.4" });
    for (const { machine } of draft.workers) set(machine, { "status.nodeInfo": { kubeletVersion: kubelet } });
    return draft;
  }

  test("kubelets of another version are one finding, and their cluster is not healthy", () => {
    expect([findingsIn(running("v1.32.9")), stateOf(running("v1.32.9"))]).toMatchObject([
      [{ summary: "2 Machines ask for v1.33.4, but run the kubelet v1.32.9" }],
      "stuck",
    ]);
  });

  test.each(["v1.33.4", "v1.33.4-vendor.2", "v1.33.4+k3s1"])("the kubelet %s is as asked", (kubelet) => {
    expect(stateOf(running(kubelet))).toBe("healthy");
  });
});
