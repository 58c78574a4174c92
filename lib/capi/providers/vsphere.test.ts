import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { set, type Draft } from "@/lib/demo/draft";
import { loseNode } from "@/lib/demo/incidents/nodes";
import {
  blameIn,
  deprecated,
  HEALTHY,
  LONG,
  newCluster,
  newServer,
  PROVISIONED,
  report,
  serversOf,
  verdictOn,
} from "@/lib/testing/providers";

const apiVersion = "infrastructure.cluster.x-k8s.io/v1beta2";
const vsphere = () => buildCluster({ infrastructure: "VSphere" });

/** Adds the VSphereVM, whose state the VSphereMachine mirrors. */
function addVm(draft: ClusterDraft, server: Draft, now: string, old: string, fields = {}) {
  const vm = draft.addMember("VSphereVM", server.metadata.name, { age: LONG, owner: server });
  const ready = now === "True" ? "Ready" : "Ready=False/NotReady";
  for (const object of [server, vm]) {
    const status = { ...fields, ...deprecated(`Ready=${old}`, `VMProvisioned=${old}`) };
    report(set(object, { apiVersion }), status, ready, `VirtualMachineProvisioned=${now}`, "Paused=False/NotPaused");
  }
}

test("a healthy cluster", () => {
  const draft = vsphere();
  report(set(draft.infrastructure, { apiVersion }), PROVISIONED, "Ready", "VCenterAvailable", "ClusterModulesReady");
  for (const server of serversOf(draft)) addVm(draft, server, "True", "True", PROVISIONED);
  expect(verdictOn(draft)).toEqual(HEALTHY);
});

test("a vCenter that refuses the password is retried", () => {
  const draft = newCluster("VSphere");
  report(
    draft.infrastructure,
    {},
    "Ready=False/NotReady",
    "VCenterAvailable=False/VCenterUnreachable: incorrect user name or password",
  );
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error VSphereCluster", "retried", expect.stringContaining("incorrect user name")],
  ]);
});

test("a failed task is retried, and its text is only in a deprecated condition of severity Info", () => {
  const draft = vsphere();
  addVm(draft, newServer(draft), "False/TaskFailed", "False/TaskFailure/Info: Insufficient disk space on datastore");
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error VSphereVM", "retried", expect.stringContaining("Insufficient disk space")],
  ]);
});

test("a VM that was deleted in vCenter is not said to be retried", () => {
  const draft = vsphere();
  const message = "vm with bios uuid 4211 not found";
  loseNode(draft, draft.worker(), LONG);
  addVm(
    draft,
    draft.worker().infrastructure,
    `False/NotFoundByBIOSUUID: ${message}`,
    `False/NotFoundByBIOSUUID/Warning: ${message}`,
    PROVISIONED,
  );
  expect(blameIn(draft)).toEqual([["infrastructure-error VSphereVM", "final", expect.stringContaining(message)]]);
});

test("a VM without an address waits", () => {
  const draft = vsphere();
  addVm(draft, newServer(draft), "False/WaitingForIPAllocation", "False/WaitingForIPAllocation/Info");
  expect(verdictOn(draft).findings).toMatchObject([
    { cause: "provisioning-stalled VSphereVM", advice: expect.stringContaining("DHCP") },
  ]);
});
