import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { loseNode } from "@/lib/demo/incidents/nodes";
import { blameIn, HEALTHY, LONG, newServer, report, serversOf, verdictOn } from "@/lib/testing/providers";

const kubevirt = () => buildCluster({ infrastructure: "Kubevirt" });
const PINNED =
  "VMLiveMigratable=False/DisksNotLiveMigratable/Info: a is not a live migratable machine: cannot migrate VMI";

test("a healthy cluster, whose VMs cannot migrate", () => {
  const draft = kubevirt();
  report(draft.infrastructure, { ready: true }, "Ready", "LoadBalancerAvailable");
  for (const server of serversOf(draft))
    report(server, { ready: true }, "Ready", "VMProvisioned", "BootstrapExecSucceeded", PINNED);
  expect(verdictOn(draft)).toEqual(HEALTHY);
});

test.each([
  ["Unschedulable", "0/3 nodes are available: 3 Insufficient memory."],
  ["DVImagePullFailed", "DataVolume root import is not running: manifest unknown"],
])("%s is an error in spite of its severity", (reason, message) => {
  const draft = kubevirt();
  const error = `False/${reason}/Info: ${message}`;
  report(newServer(draft), { ready: false }, `Ready=${error}`, `VMProvisioned=${error}`);
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error KubevirtMachine", "retried", expect.stringContaining(message)],
  ]);
});

test("a VM that has not finished booting waits, in spite of its reason", () => {
  const draft = kubevirt();
  const wait = "False/BootstrapFailed/Warning: VM not bootstrapped yet";
  report(
    newServer(draft),
    { ready: false },
    `Ready=${wait}`,
    "VMProvisioned",
    `BootstrapExecSucceeded=${wait}`,
    PINNED,
  );
  expect(blameIn(draft)).toEqual([
    ["provisioning-stalled KubevirtMachine", "unsaid", expect.stringContaining("not bootstrapped")],
  ]);
});

test("a VM that has ended is final", () => {
  const draft = kubevirt();
  const failureMessage = "VMI has reached a permanent finalized state";
  loseNode(draft, draft.worker(), LONG);
  report(
    draft.worker().infrastructure,
    { ready: false, failureReason: "UpdateError", failureMessage },
    "VMProvisioned=False/VMNotReady/Info: VM is not ready: Stopped",
  );
  expect(blameIn(draft)).toEqual([["terminal-failure Machine", "final", expect.stringContaining(failureMessage)]]);
});
