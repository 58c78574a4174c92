import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { upgradeControlPlane } from "@/lib/demo/incidents/control-plane";
import { loopReplacements } from "@/lib/demo/incidents/health-checks";
import { rewind } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { addMachine } from "@/lib/demo/machine";
import { days, hours, minutes } from "@/lib/kube/time";
import { causesIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    [7, ["remediation-loop MachineHealthCheck/edge-1-workers"]],
    [1, []],
  ])("%i Machines made during a long shortage give %j", (rounds, causes) => {
    const draft = buildCluster({ release });
    loopReplacements(draft, hours(7), rounds);
    expect(causesIn(draft)).toEqual(causes);
  });

  test("Events about Machines that are gone show it too", () => {
    const draft = buildCluster({ release });
    loopReplacements(draft, hours(7), 0);
    for (const round of [1, 2, 3]) {
      const gone = {
        apiVersion: draft.cluster.apiVersion,
        kind: "Machine",
        metadata: { name: `edge-1-workers-r1-gone${round}`, namespace: "retail" },
      };
      draft.event(gone, "MachineMarkedUnhealthy", "Marked unhealthy", { ago: minutes(10 * round), type: "Normal" });
    }
    expect(rulesIn(draft)).toEqual(["remediation-loop"]);
  });

  test.each([
    ["right after them", 38, ["remediation-loop"]],
    ["after a Machine that survived", 5, []],
  ])("Machines marked 40 to 50 minutes ago, and a shortage that began %s", (_, shortFor, rules) => {
    const draft = buildCluster({ release });
    loopReplacements(draft, minutes(shortFor), 0);
    for (const ago of [40, 45, 50]) {
      const metadata = { name: `edge-1-workers-r1-gone${ago}`, namespace: "retail" };
      const gone = { apiVersion: draft.cluster.apiVersion, kind: "Machine", metadata };
      draft.event(gone, "MachineMarkedUnhealthy", "Marked unhealthy", { ago: minutes(ago), type: "Normal" });
    }
    expect(rulesIn(draft)).toEqual(rules);
  });

  test("without a health check, Machines that come and go are no remediation", () => {
    const draft = buildCluster({ release });
    loopReplacements(draft, hours(7));
    draft.remove(draft.find("MachineHealthCheck", "edge-1-workers"));
    expect(causesIn(draft)).toEqual([]);
  });

  test("a control plane counts its own retries, and that is history once it is well", () => {
    const draft = buildCluster({ release });
    set(draft.controlPlane, { "status.lastRemediation.retryCount": 4 });
    expect(causesIn(draft)).toEqual([]);
    set(draft.member().machine, { "metadata.creationTimestamp": draft.ago(minutes(3)) });
    rewind(draft, draft.member(), "node", minutes(3));
    draft.oldConditions(draft.controlPlane, ["MachinesReady=False/NodeStartupTimeout"], { ago: hours(2) });
    expect(causesIn(draft)).toEqual(["remediation-loop KubeadmControlPlane/edge-1-cp"]);
  });
});

test.each(["timestamp", "time"])("retries from long before a slow rollout are no loop, by their %s", (field) => {
  const draft = buildCluster();
  set(draft.controlPlane, { "status.lastRemediation": { retryCount: 4, [field]: draft.ago(days(20)) } });
  upgradeControlPlane(draft, minutes(40), { surge: 0 });
  rewind(draft, addMachine(draft, draft.controlPlane, { age: minutes(3), version: "v1.34.3" }), "node", minutes(3));
  expect(causesIn(draft)).toEqual([]);
});
