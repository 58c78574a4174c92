import { expect, test } from "vitest";
import type { KubeObject } from "@/lib/kube/object";
import { minutes, timestamp } from "@/lib/kube/time";
import { changeOf } from "./objects";

const CREATED = Date.UTC(2026, 5);

/** An object whose conditions, written as Type=Status/Reason, changed this many minutes after its creation. */
function objectWith(kind: string, conditions: string, minute: number, metadata = {}): KubeObject {
  return {
    apiVersion: `${kind.endsWith("ControlPlane") ? "controlplane." : ""}cluster.x-k8s.io/v1beta2`,
    kind,
    metadata: { name: "a", namespace: "retail", uid: "1", creationTimestamp: timestamp(CREATED), ...metadata },
    status: {
      conditions: conditions.split(" ").map((condition) => {
        const [type, status, reason] = condition.split(/[=/]/);
        return { type, status, reason, lastTransitionTime: timestamp(CREATED + minutes(minute)) };
      }),
    },
  };
}

function verdictOn(kind: string, from: string, to: string, metadata = {}, minute = 2) {
  const [before, after] = [objectWith(kind, from, 1, metadata), objectWith(kind, to, minute, metadata)];
  return changeOf(before, after, CREATED + minutes(minute)).news.map(({ routine }) => (routine ? "hidden" : "shown"));
}

test.each([
  ["Machine", "NodeReady=Unknown/InspectionFailed", "NodeReady=False/NodeNotReady", "hidden"],
  ["Machine", "NodeReady=False/NodeNotReady", "NodeReady=True", "hidden"],
  ["Machine", "NodeReady=True", "NodeReady=False/NodeNotReady", "shown"],
  ["Machine", "InfrastructureReady=False/NotReady", "InfrastructureReady=False/InternalError", "shown"],
  ["Machine", "Ready=True", "HealthCheckSucceeded=False/NodeStartupTimeout", "shown"],
  ["Machine", "UpToDate=True", "UpToDate=False/NotUpToDate", "hidden"],
  ["Machine", "Paused=False", "Paused=True", "hidden"],
  ["Cluster", "Paused=False", "Paused=True", "shown"],
  ["Cluster", "Paused=True", "Paused=False", "shown"],
  ["Cluster", "ControlPlaneInitialized=False", "ControlPlaneInitialized=True", "shown"],
  ["Cluster", "Ready=True", "Quota=False/Exceeded", "shown"],
  ["Cluster", "Ready=False", "RemoteConnectionProbe=False/ProbeFailed", "hidden"],
  ["Cluster", "RemoteConnectionProbe=True", "RemoteConnectionProbe=False/ProbeFailed", "shown"],
  ["Cluster", "RollingOut=False", "RollingOut=True", "hidden"],
  ["MachineDeployment", "RollingOut=False", "RollingOut=True", "shown"],
  ["MachineDeployment", "RollingOut=True", "RollingOut=False", "shown"],
  ["KubeadmControlPlane", "EtcdClusterHealthy=True", "EtcdClusterHealthy=False", "shown"],
  [
    "KubeadmControlPlane",
    "ScalingUp=True EtcdClusterHealthy=True",
    "ScalingUp=True EtcdClusterHealthy=False",
    "hidden",
  ],
])("%s from %s to %s is %s", (kind, from, to, verdict) => {
  expect(verdictOn(kind, from, to)).toEqual([verdict]);
});

test("a Machine that is being deleted may lose its Node", () => {
  const metadata = { deletionTimestamp: timestamp(CREATED + minutes(2)) };
  expect(verdictOn("Machine", "NodeReady=True", "NodeReady=False/NodeDeleted", metadata)).toEqual(["hidden"]);
});

test("a Machine that is paused by itself is shown", () => {
  const metadata = { annotations: { "cluster.x-k8s.io/paused": "" } };
  expect(verdictOn("Machine", "Paused=False", "Paused=True", metadata)).toEqual(["shown"]);
});

test("a bad condition is no longer a step of the start after an hour", () => {
  expect(verdictOn("Machine", "NodeReady=Unknown", "NodeReady=False", {}, 60)).toEqual(["shown"]);
});
