import { expect, test } from "vitest";
import { describeCondition } from "@/lib/kube/conditions";
import { Resource } from "../model/resource";
import { errorsOn } from "./status-errors";

const errorsIn = (status) =>
  errorsOn(
    new Resource({
      apiVersion: "infrastructure.cluster.x-k8s.io/v1",
      kind: "ExampleMachine",
      metadata: { name: "a" },
      status,
    }),
  ).map(describeCondition);

const condition = (text, message, severity) => {
  const [type, status, reason] = text.split(/[=/]/);
  return { type, status, reason, message, severity };
};

test.each([
  ["Ready=False/Pending", "cannot create the Service", undefined],
  ["VMReady=False/Unschedulable", "0/3 nodes are available", undefined],
  ["VMReady=False/CloudUnreachable", "dial tcp: i/o timeout", undefined],
  ["VMReady=False/Cloning", "failed to clone the template", "Info"],
  ["VMReady=False/CloneFailed", undefined, undefined],
  ["VMDegraded=True/DiskFull", "no space", undefined],
])("%s with %j is an error", (text, message, severity) => {
  expect(errorsIn({ conditions: [condition(text, message, severity)] })).toHaveLength(1);
});

test.each([
  ["VMReady=False/WaitingForBootstrapData", "could not find the data yet", undefined],
  ["VMReady=False/Cloning", "clone is at 40%", undefined],
  ["Ready=False/NotReady", "1 of 2 completed", "Warning"],
  ["VMUpdating=True/Resizing", "under way", undefined],
  ["VMDegraded=False/AsExpected", "no error", undefined],
  ["VMReady=Unknown/InspectionFailed", "cannot tell", undefined],
])("%s with %j is none", (text, message, severity) => {
  expect(errorsIn({ conditions: [condition(text, message, severity)] })).toEqual([]);
});

test("once provisioning is over, a False condition with a message is an error whatever its reason", () => {
  const conditions = [condition("DiskAttached=False/Detached", "the volume is elsewhere")];
  expect([true, false].map((ready) => errorsIn({ ready, conditions }).length)).toEqual([1, 0]);
});

test("an error field is read with the reason beside it", () => {
  expect(errorsIn({ errorMessage: "no power", errorType: "power management error" })).toEqual([
    "status.errorMessage (power management error): no power",
  ]);
});
