// How a provider without a profile is read.

import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { failComponent } from "@/lib/demo/incidents/control-plane";
import { copyFailure } from "@/lib/demo/incidents/failures";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { addWorker, reportError, rewind } from "@/lib/demo/incidents/provisioning";
import { days, hours, minutes } from "@/lib/kube/time";
import { diagnose, evidenceText, findingsIn, rulesIn, stateOf } from "@/lib/testing/diagnose";
import { newServer, report } from "@/lib/testing/providers";

const example = (options = {}) => buildCluster({ infrastructure: "Example", ...options });
const ERROR = "VMReady=False/CreateFailed";

describe("an error on a server", () => {
  test.each([
    ["Example", "Nothing shows whether the provider still retries"],
    ["AWS", "The provider keeps retrying"],
  ])("of %s is said to be retried only if that is known", (infrastructure, advice) => {
    const draft = example({ infrastructure });
    reportError(draft, addWorker(draft, "server", hours(1)).infrastructure, ERROR, "no capacity", hours(1));
    expect(findingsIn(draft)).toMatchObject([
      { summary: "The provider cannot make a server: no capacity", advice: expect.stringContaining(advice) },
    ]);
  });

  test("is retried if its Warning repeats", () => {
    const draft = example();
    const { infrastructure } = addWorker(draft, "server", hours(1));
    reportError(draft, infrastructure, ERROR, "no capacity", hours(1));
    draft.event(infrastructure, "CreateFailed", "no capacity", { ago: minutes(1), count: 12 });
    expect(findingsIn(draft)[0].advice).toContain("keeps retrying");
  });

  test("whose Node is healthy is stale, and no replacement is offered", () => {
    const draft = example();
    reportError(draft, draft.worker().infrastructure, ERROR, "rate limit exceeded", days(3));
    const [finding] = findingsIn(draft);
    expect(finding.summary).toBe("A server with a healthy Node still shows an error: rate limit exceeded");
    expect(finding.remedies.map(({ remedy }) => remedy)).not.toContain("replace-machine");
  });
});

test("a server that waits with a message is not said to report nothing", () => {
  const draft = example();
  const { infrastructure } = addWorker(draft, "server", hours(1));
  const message = "the guest has no address";
  draft.oldConditions(infrastructure, ["VMReady=False/WaitingForIP"], { ago: hours(1), message, severity: "Info" });
  const [finding] = findingsIn(draft);
  expect(finding.summary).toBe("A server does not come up: the guest has no address");
  expect(evidenceText(finding)).toContain(message);
});

test("a health condition that Ready leaves out still counts", () => {
  const draft = example({ controlPlane: "CK8s" });
  draft.oldConditions(draft.controlPlane, ["EtcdClusterHealthyCondition=False/Unhealthy"], {
    ago: hours(1),
    message: "a member has no Machine",
  });
  expect(rulesIn(draft)).toEqual(["etcd-unhealthy"]);
});

test.each([
  [true, []],
  [undefined, ["node-not-joined"]],
])("control plane Machines without Nodes, with externalManagedControlPlane %s", (isExternal, rules) => {
  const draft = example({ controlPlane: "CK8s", release: "v1.10" });
  for (const member of draft.members) rewind(draft, member, "node", hours(2));
  set(draft.controlPlane, { "status.externalManagedControlPlane": isExternal });
  expect(rulesIn(draft)).toEqual(rules);
});

test("Machines whose version has a vendor's suffix are up to date", () => {
  const draft = example();
  for (const { machine } of draft.members) set(machine, { "spec.version": "v1.33.4+vendor1" });
  expect([stateOf(draft), diagnose(draft).rollouts()]).toEqual(["healthy", []]);
});

test("an update in place is progress", () => {
  const draft = example();
  const conditions = ["Updating=True/InPlaceUpdating", "UpToDate=False/Updating", "Ready=False/NotReady"];
  draft.newConditions(draft.worker().machine, conditions, { ago: minutes(4) });
  expect([stateOf(draft), rulesIn(draft)]).toEqual(["progressing", []]);
});

test.each([
  [minutes(40), "progressing", []],
  [days(3), "stuck", ["rollout-stalled"]],
])("a managed control plane that has been updating for %i ms is %s", (ago, state, rules) => {
  const draft = buildCluster({ infrastructure: "AWS", controlPlane: "AWSManaged" });
  draft.oldConditions(draft.controlPlane, ["EKSControlPlaneUpdating"], { ago });
  expect([stateOf(draft), rulesIn(draft)]).toEqual([state, rules]);
});

test.each([
  ["its provider calls it ready", ["Ready"], "stale-failure"],
  [
    "its Node has come back since the error",
    ["Ready=False/InstanceStopped/Error: stopped"],
    "stale-failure",
    minutes(30),
  ],
  [
    "its provider has reported an error since its Node came",
    ["Ready=False/InstanceStopped/Error: stopped"],
    "terminal-failure",
  ],
])("a failure on a server with a healthy Node, where %s", (_, lines, rule, nodeBackFor) => {
  const draft = example({ release: "v1.10" });
  const { machine, infrastructure } = draft.worker();
  report(infrastructure, { ready: true, failureMessage: "stopped" }, ...lines);
  copyFailure(draft, machine, infrastructure, "stopped");
  if (nodeBackFor) draft.oldConditions(machine, ["NodeHealthy"], { ago: nodeBackFor });
  expect(rulesIn(draft)).toEqual([rule]);
});

test("a server that is ready and lacks its providerID is said to", () => {
  const draft = example();
  set(report(newServer(draft), { ready: true }, "Ready"), { "spec.providerID": undefined });
  expect(findingsIn(draft)).toMatchObject([{ summary: "A server is ready, but has no providerID" }]);
});

test("a server that is gone is to be replaced, not repaired", () => {
  const draft = example({ workers: 3 });
  breakNode(draft, draft.worker(), hours(1));
  reportError(
    draft,
    draft.worker().infrastructure,
    "VMReady=False/LookupFailed",
    "instance i-7 could not be found",
    hours(1),
  );
  expect(findingsIn(draft)).toMatchObject([
    {
      summary: "A server no longer exists: instance i-7 could not be found",
      remedies: [{ remedy: "replace-machine" }],
    },
  ]);
});

test("a provider that misses a healthy Node is blamed, and not the Machine", () => {
  const draft = example();
  failComponent(draft, draft.member(), "APIServerPodHealthy", "Missing node", hours(1));
  expect(findingsIn(draft)).toMatchObject([
    { severity: "warning", summary: "The control plane provider does not find a Node that is healthy: Missing node" },
  ]);
});
