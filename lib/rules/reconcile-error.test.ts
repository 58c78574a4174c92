import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { addMachine } from "@/lib/demo/machine";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { evidenceText, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  function warned(reason, ...minutesAgo) {
    const draft = buildCluster({ release });
    const { server } = addWorker(draft, "server", hours(1));
    for (const ago of minutesAgo) draft.event(server, reason, "No port could be created", { ago: minutes(ago) });
    return draft;
  }

  test("an error that only Events repeat is named, in place of 'nothing reports an error'", () => {
    const findings = findingsIn(warned("FailedCreatePort", 50, 20, 3));
    expect(findings).toMatchObject([{ rule: "reconcile-error", symptoms: [{ rule: "provisioning-stalled" }] }]);
    expect(evidenceText(findings[0])).toBe("Event FailedCreatePort: No port could be created");
  });

  test("a MachineSet that says in a condition why it cannot make a Machine is named with that error", () => {
    const draft = buildCluster({ release });
    for (const group of [draft.deployment, draft.machineSet]) set(group, { "spec.replicas": 3 });
    draft.oldConditions(draft.machineSet, ["MachinesCreated=False/MachineCreationFailed"], {
      ago: 0,
      message: 'failed to apply Machine: machines "a" is forbidden: exceeded quota: tenant-limits',
    });
    draft.oldConditions(draft.machineSet, ["Resized=False/ScalingUp"], { ago: hours(1) });
    expect(findingsIn(draft)).toMatchObject([
      { summary: "MachineSet edge-1-workers-r1 cannot make a Machine: exceeded quota: tenant-limits" },
    ]);
  });

  test.each([[[0, 1]], [[1, 0]]])("a conflict that has ended does not hide one that goes on, in order %j", (order) => {
    const draft = buildCluster({ release });
    const { infrastructure } = addWorker(draft, "server", hours(2));
    for (const index of order) {
      const [first, last] = index === 0 ? [100, 99] : [40, 1];
      const event = draft.event(infrastructure, "FailedCreate", `Port ${index} already exists`, { ago: minutes(last) });
      set(event, { count: 5, firstTimestamp: draft.ago(minutes(first)) });
    }
    expect(rulesIn(draft)).toEqual(["cloud-conflict"]);
  });

  test("an error that a group has overcome does not come back when its next rollout starts", () => {
    const draft = buildCluster({ release, members: 2 });
    for (const ago of [40, 25, 15])
      draft.event(draft.controlPlane, "FailedScaleUp", "timed out", { ago: minutes(ago) });
    addMachine(draft, draft.controlPlane, { age: minutes(14) });
    set(draft.controlPlane, { "spec.version": "v1.99.0" });
    expect(rulesIn(draft)).not.toContain("reconcile-error");
  });

  test.each([
    ["came only once", "FailedCreatePort", [12]],
    ["came twice in a burst", "FailedCreatePort", [12, 11.9]],
    ["stopped coming", "FailedCreatePort", [55, 40]],
    ["is no failure", "SlowBoot", [50, 20, 3]],
  ])("a Warning that %s is not", (_, reason, times) => {
    expect(rulesIn(warned(reason, ...times))).toEqual(["provisioning-stalled"]);
  });
});
