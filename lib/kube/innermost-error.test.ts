import fc from "fast-check";
import { expect, test } from "vitest";
import { innermostError } from "./innermost-error";

test.each([
  [
    `failed to reconcile: unable to get image "node-v2": image 'node-v2' is not in the catalog`,
    "image 'node-v2' is not in the catalog",
  ],
  [`failed to reconcile: failed to get image "node-v2": not found`, `failed to get image "node-v2": not found`],
  [
    `error creating server: Post "https://cloud.example:5000/v3": dial tcp 192.0.2.7:5000: connect: connection refused`,
    "dial tcp 192.0.2.7:5000: connect: connection refused",
  ],
  [
    `create: got an error: {"overLimit": {"code": 413, "message": "No ports are left in project blue"}}`,
    "No ports are left in project blue",
  ],
  [
    "failed to run instance: operation error EC2: RunInstances, https response error StatusCode: 400, RequestID: 0b6f1c2e-1111-4222-8333-444455556666, api error VcpuLimitExceeded: Your limit is 32 vCPUs.",
    "RunInstances, VcpuLimitExceeded: Your limit is 32 vCPUs",
  ],
  [
    `Failed to scale: machines "a-x7" is forbidden: User "capi" cannot create resource "machines"`,
    `User "capi" cannot create resource "machines"`,
  ],
  [
    "Reconciler error: panic: runtime error: index out of range [0] with length 0 [recovered]",
    "index out of range [0] with length 0",
  ],
  ["Reconciler error: panic: assignment to entry in nil map [recovered]", "panic: assignment to entry in nil map"],
  ["* NodeHealthy:\n  * Node.Ready: container runtime is down", "container runtime is down"],
  ["* Node.DiskPressure: kubelet has disk pressure", "Node.DiskPressure: kubelet has disk pressure"],
  [
    "failed to run: Denied: You may not do this. Encoded failure message: AbCdEf0123456789AbCdEf0123456789",
    "Denied: You may not do this. Encoded failure message: AbCdEf0123456789AbCdEf0123456789",
  ],
  [
    "the disk failed, see: https://cloud.example/help/disks/errors",
    "the disk failed, see: https://cloud.example/help/disks/errors",
  ],
  ["no room: no room: no room", "no room"],
  ["* VMProvisioned: NotProvisioned", ""],
  ["two\nlines \u001b[31min red\u202e", "two lines in red"],
])("%j gives %j", (message, error) => expect(innermostError(message)).toBe(error));

test("any message gives one short line of text", () => {
  const part = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom(": ", "failed to ", '"', "\n* ", "x".repeat(150)),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => {
      expect(innermostError(parts.join(""))).toMatch(/^[^\p{Cc}\p{Surrogate}]{0,120}$/u);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("of several joined errors the first is the cause", () => {
  const denied = "failed to create KubeadmConfig: denied request: no changes before the audit ends";
  expect(innermostError(`Failed to scale up: [${denied}, failed to clean up: expected pointer, but got nil]`)).toBe(
    "no changes before the audit ends",
  );
});
