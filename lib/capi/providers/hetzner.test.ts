import { describe, expect, test } from "vitest";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { buildCluster } from "@/lib/demo/cluster";
import { set, type Draft } from "@/lib/demo/draft";
import { startAfresh } from "@/lib/demo/incidents/provisioning";
import { days } from "@/lib/kube/time";
import {
  blameIn,
  conditions,
  HEALTHY,
  LONG,
  newServer,
  report,
  retype,
  serversOf,
  verdictOn,
} from "@/lib/testing/providers";

function hetzner(infrastructure: string) {
  const draft = buildCluster({ infrastructure });
  retype(draft, `${infrastructure}Cluster`, "HetznerCluster");
  return draft;
}

describe("in the cloud", () => {
  test("a healthy cluster, without the key that only bare metal needs", () => {
    const draft = hetzner("HCloud");
    set(draft.infrastructure, { "spec.sshKeys.robotRescueSecretRef.name": "robot-ssh" });
    const v1beta2 = { conditions: conditions("Ready", "ServerCreated", "HCloudRateLimitExceeded=False/NotExceeded") };
    for (const server of serversOf(draft))
      report(
        server,
        { ready: true, instanceState: "running", bootState: "OperatingSystemRunning", v1beta2 },
        "Ready",
        "ServerAvailable",
      );
    expect(verdictOn(draft)).toEqual(HEALTHY);
  });

  test.each([
    [
      "ServerCreateFailedIrrecoverableError",
      "Server creation failed with an irrecoverable error: resource_unavailable",
      "final",
    ],
    ["ImageNotFound", "no image found with name ubuntu-20.04", "retried"],
  ])("%s with %j is %s", (reason, message, nature) => {
    const draft = hetzner("HCloud");
    report(newServer(draft), { ready: false }, `ServerCreateSucceeded=False/${reason}/Error: ${message}`);
    expect(blameIn(draft)).toEqual([["infrastructure-error HCloudMachine", nature, expect.stringContaining(message)]]);
  });

  test("the HetznerCluster is not blamed while it waits for the first API server", () => {
    const draft = buildCluster({ infrastructure: "Hetzner", age: LONG, members: 1 });
    startAfresh(draft, "node");
    const message = "target cluster not ready";
    const v1beta2 = { conditions: conditions(`TargetClusterSecretReady=False/ControlPlaneNotReady: ${message}`) };
    report(
      draft.infrastructure,
      { ready: true, v1beta2 },
      `TargetClusterSecretReady=False/TargetClusterControlPlaneNotReady/Info: ${message}`,
    );
    expect(verdictOn(draft).findings).toMatchObject([{ cause: "node-not-joined Machine" }]);
  });
});

describe("on bare metal", () => {
  const addHost = (draft: ClusterDraft, owner: Draft, status: object) =>
    draft.add("HetznerBareMetalHost", owner.metadata.name, { age: days(90), owner }, { spec: { status }, status: {} });

  test("a healthy cluster", () => {
    const draft = hetzner("HetznerBareMetal");
    for (const server of serversOf(draft)) {
      report(server, { ready: true, phase: "Running" }, "Ready", "HostReady", "HostAssociateSucceeded");
      addHost(draft, server, { provisioningState: "provisioned", errorMessage: "", errorCount: 0 });
    }
    expect(verdictOn(draft)).toEqual(HEALTHY);
  });

  test("a lack of hosts is retried", () => {
    const draft = hetzner("HetznerBareMetal");
    report(
      newServer(draft),
      { ready: false },
      "HostAssociateSucceeded=False/NoAvailableHost/Warning: no available host (all hosts are in use)",
    );
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error HetznerBareMetalMachine", "retried", expect.stringContaining("no available host")],
    ]);
  });

  test.each([
    ["permanent error", "CheckDisk failed", "final"],
    ["registration error", "missing root device hints", "retried"],
  ])("a %s in the host's spec, %j, is %s", (errorType, errorMessage, nature) => {
    const draft = hetzner("HetznerBareMetal");
    addHost(draft, newServer(draft), { errorType, errorMessage });
    expect(blameIn(draft)).toEqual([
      ["infrastructure-error HetznerBareMetalHost", nature, expect.stringContaining(errorMessage)],
    ]);
  });

  test("a reboot is no error", () => {
    const draft = hetzner("HetznerBareMetal");
    addHost(draft, draft.worker().infrastructure, {
      errorType: "ssh reboot triggered",
      errorMessage: "ssh reboot just triggered",
    });
    expect(verdictOn(draft)).toEqual(HEALTHY);
  });
});
