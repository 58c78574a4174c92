import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, diagnose, evidenceText, findingsIn } from "@/lib/testing/diagnose";

function withExtension(status, ago, service = { namespace: "patches", name: "site-patches" }) {
  const core = buildProvider("cluster-api");
  const message = "Error in discovery: connection refused";
  core.add(
    "ExtensionConfig",
    "site-patches",
    { age: hours(9) },
    {
      apiVersion: "runtime.cluster.x-k8s.io/v1beta2",
      "metadata.namespace": undefined,
      "spec.clientConfig.service": service,
      "status.conditions": [{ type: "Discovered", status, message, lastTransitionTime: core.ago(ago) }],
    },
  );
  return core;
}

function exit(core, reason, ago) {
  core.crash(minutes(20));
  core.pod.status.containerStatuses[0].lastState.terminated = { reason, finishedAt: core.ago(ago) };
}

test("an extension that answers, or has only just stopped, is no finding", () => {
  expect(causesIn(withExtension("True", hours(1)))).toEqual([]);
  expect(causesIn(withExtension("False", minutes(1)))).toEqual([]);
});

test("while the core controller runs it is a warning, and holds up no cluster", () => {
  const diagnosis = diagnose(buildCluster(), withExtension("False", hours(1)));
  expect(diagnosis.findings()).toMatchObject([{ rule: "extension-down", severity: "warning", clusters: [] }]);
  expect(diagnosis.clusters()[0].state).toBe("healthy");
});

test("it is the cause of a core controller that keeps exiting, whose crash it cites", () => {
  const core = withExtension("False", hours(1));
  exit(core, "Error", minutes(2));
  const diagnosis = diagnose(buildCluster(), core);
  const findings = diagnosis.findings();
  expect(findings).toMatchObject([
    { rule: "extension-down", severity: "critical", symptoms: [{ rule: "provider-down" }] },
  ]);
  expect(evidenceText(findings[0])).toContain("connection refused");
  expect(findings[0].evidence.at(-1)).toMatchObject({ object: expect.stringMatching(/^Pod/), hasCrashed: true });
  expect(diagnosis.clusters()[0].state).toBe("unknown");
});

test("a crash loop counts where the Pod does not say how its last run ended", () => {
  const core = withExtension("False", hours(1));
  core.crash(minutes(20));
  delete core.pod.status.containerStatuses[0].lastState;
  expect(findingsIn(core)).toMatchObject([{ rule: "extension-down", severity: "critical" }]);
});

test("a core controller that runs out of memory is a finding of its own", () => {
  const core = withExtension("False", hours(1));
  exit(core, "OOMKilled", minutes(2));
  expect(findingsIn(core).map(({ rule }) => rule)).toEqual(["provider-down", "extension-down"]);
});

test("an extension that is a stopped provider is that provider's finding", () => {
  const provider = buildProvider("infrastructure-aws");
  provider.scaleToZero();
  const core = withExtension("False", hours(1), { namespace: "capa-system", name: "capa-webhook-service" });
  expect(causesIn(core, provider)).toEqual(["provider-down Deployment/capa-controller-manager"]);
});
