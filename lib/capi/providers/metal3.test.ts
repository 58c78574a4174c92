import { expect, test } from "vitest";
import type { ClusterDraft } from "@/lib/demo/cluster-draft";
import { buildCluster } from "@/lib/demo/cluster";
import { annotate, type Draft } from "@/lib/demo/draft";
import { days } from "@/lib/kube/time";
import { blameIn, HEALTHY, newServer, PROVISIONED, report, serversOf, verdictOn } from "@/lib/testing/providers";

const IN_USE = [
  "Manageable",
  "Provisioned",
  "AvailableForProvisioning=False/NotAvailable",
  "Progressing=False/NotProgressing",
  "Healthy=Unknown/Unknown",
];

function addHost(draft: ClusterDraft, server: Draft) {
  const { namespace, name } = server.metadata;
  annotate(server, "metal3.io/BareMetalHost", `${namespace}/${name}`);
  const host = draft.add("BareMetalHost", name, { age: days(90) }, { apiVersion: "metal3.io/v1alpha1" });
  return report(
    host,
    { operationalStatus: "OK", errorMessage: "", provisioning: { state: "provisioned" } },
    "Ready",
    ...IN_USE,
  );
}

function metal3() {
  const draft = buildCluster({ infrastructure: "Metal3" });
  const hosts = serversOf(draft).map((server) => {
    report(server, PROVISIONED, "Ready", "AssociateBareMetalHost", "Metal3DataReady", "Paused=False/NotPaused");
    return addHost(draft, server);
  });
  return { draft, host: hosts.at(-1)! };
}

test("a healthy cluster", () => {
  expect(verdictOn(metal3().draft)).toEqual(HEALTHY);
});

test("a host that was detached on purpose is no fault", () => {
  const { draft, host } = metal3();
  report(host, { operationalStatus: "detached" }, "Ready=False/Detached", ...IN_USE);
  expect(verdictOn(draft)).toEqual(HEALTHY);
});

test("a lack of hosts is retried", () => {
  const { draft } = metal3();
  report(
    newServer(draft),
    {},
    "Ready=False/NotReady",
    "AssociateBareMetalHost=False/AssociateBareMetalHostFailed: no available host found. Requeuing",
  );
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error Metal3Machine", "retried", expect.stringContaining("no available host")],
  ]);
});

test("an image that cannot be written is blamed on the host", () => {
  const { draft } = metal3();
  const status = {
    operationalStatus: "error",
    errorType: "provisioning error",
    errorMessage: "Image provisioning failed: checksum mismatch",
  };
  report(
    addHost(draft, newServer(draft)),
    status,
    "Ready=False/Error",
    "Provisioned=False/Provisioning",
    "Progressing=True/Provisioning",
  );
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error BareMetalHost", "retried", expect.stringContaining("checksum mismatch")],
  ]);
});

test("failing hardware below a healthy Node is not stale", () => {
  const { draft, host } = metal3();
  report(host, { operationalStatus: "OK" }, "Ready", "Provisioned", "Healthy=False/CriticalError");
  expect(blameIn(draft)).toEqual([
    ["infrastructure-error BareMetalHost", "unsaid", expect.stringContaining("CriticalError")],
  ]);
});
