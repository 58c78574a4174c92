import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import {
  blameIn,
  HEALTHY,
  newCluster,
  newServer,
  PROVISIONED,
  report,
  serversOf,
  verdictOn,
} from "@/lib/testing/providers";

const proxmox = () => buildCluster({ infrastructure: "Proxmox" });

test("a healthy cluster", () => {
  const draft = proxmox();
  report(draft.infrastructure, PROVISIONED, "Ready", "ProxmoxAvailable=True/Provisioned");
  for (const server of serversOf(draft))
    report(server, { ...PROVISIONED, vmStatus: "ready" }, "Ready", "VirtualMachineProvisioned=True/Provisioned");
  expect(verdictOn(draft)).toEqual(HEALTHY);
});

test.each([
  [
    "VMProvisionFailed",
    "cannot reserve 8589934592B of memory on node pve1: 0B available memory left",
    "final",
    ["replace-machine"],
  ],
  ["CloningFailed", "unable to find vm template", "retried", ["reconcile-now"]],
  ["TaskFailed", "qmclone: no space left on device", "unsaid", ["reconcile-now"]],
])("%s with %j is %s", (reason, message, nature, remedies) => {
  const draft = proxmox();
  report(
    newServer(draft),
    { vmStatus: "pending" },
    `Ready=False/IssuesReported: * VirtualMachineProvisioned: ${message}`,
    `VirtualMachineProvisioned=False/${reason}: ${message}`,
  );
  expect(blameIn(draft)).toEqual([["infrastructure-error ProxmoxMachine", nature, expect.stringContaining(message)]]);
  expect(verdictOn(draft).findings).toMatchObject([{ remedies }]);
});

test("an API that does not answer is retried", () => {
  const draft = newCluster("Proxmox");
  report(draft.infrastructure, {}, "ProxmoxAvailable=False/ProxmoxUnreachable: dial tcp: i/o timeout");
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error ProxmoxCluster", "retried", expect.stringContaining("i/o timeout")],
  ]);
});
