import { expect, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { rewind } from "@/lib/demo/incidents/provisioning";
import { blameIn, clusterOfMachines, HEALTHY, LONG, report, verdictOn } from "@/lib/testing/providers";

const version = "v1.33.4+k3s1";
const STATUS = { ready: true, initialized: true, replicas: 3, readyReplicas: 3, updatedReplicas: 3, version };

function k3s() {
  const draft = clusterOfMachines("KThrees", "v1beta2");
  report(
    set(draft.controlPlane, { "spec.version": version }),
    STATUS,
    "Ready",
    "Available",
    "Resized",
    "TokenAvailable",
    "EtcdClusterHealthyCondition",
  );
  for (const { machine } of draft.members) {
    set(machine, { "spec.version": version });
    draft.oldConditions(machine, ["AgentHealthy", "EtcdMemberHealthy"], { ago: LONG });
  }
  return draft;
}

test("a healthy cluster", () => {
  expect(verdictOn(k3s())).toEqual(HEALTHY);
});

test.each([
  ["Unknown/MemberInspectionFailed", "Failed to connect to the etcd pod on the node"],
  ["False/EtcdMemberUnhealthy", "Etcd member reports alarms: NOSPACE"],
])("a member that is %s", (state, message) => {
  const draft = k3s();
  draft.oldConditions(draft.member().machine, [`EtcdMemberHealthy=${state}`], { ago: LONG, message });
  expect(blameIn(draft)).toEqual([["etcd-unhealthy Machine", "unsaid", expect.stringContaining(message)]]);
});

test("a token that cannot be made is quoted", () => {
  const draft = k3s();
  const error = "False/TokenGenerationFailed/Warning: failed to store token";
  report(draft.controlPlane, STATUS, `Ready=${error}`, "Available", `TokenAvailable=${error}`);
  expect(blameIn(draft)).toEqual([
    [expect.stringContaining("KThreesControlPlane"), "unsaid", expect.stringContaining("failed to store token")],
  ]);
});

test("a worker that does not join is looked for in k3s's journal", () => {
  const draft = k3s();
  rewind(draft, draft.worker(), "node", LONG);
  expect(verdictOn(draft).findings).toMatchObject([
    { cause: "node-not-joined Machine", advice: expect.stringContaining("k3s-agent") },
  ]);
});
