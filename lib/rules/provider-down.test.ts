import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, diagnose, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  const provider = (options = {}) => buildProvider("infrastructure-openstack", { release, ...options });
  const clusters = () => [
    buildCluster({ release }),
    buildCluster({ release, name: "edge-2" }),
    buildCluster({ release, name: "aws", infrastructure: "AWS" }),
  ];
  const statesIn = (diagnosis) => Object.fromEntries(diagnosis.clusters().map(({ name, state }) => [name, state]));

  test("the clusters that depend on it are unknown, and what stalled since folds under the one finding", () => {
    const [stopped, drafts] = [provider(), clusters()];
    stopped.scaleToZero(hours(3));
    addWorker(drafts[0], "server", hours(2));
    const diagnosis = diagnose(stopped, ...drafts);
    expect(diagnosis.findings()).toMatchObject([
      {
        rule: "provider-down",
        object: "Deployment/capo-system/capo-controller-manager",
        since: "2026-06-01T09:00:00Z",
        clusters: ["retail/edge-1", "retail/edge-2"],
        symptoms: expect.arrayContaining([expect.objectContaining({ rule: "provisioning-stalled" })]),
        remedies: [{ remedy: "restore-provider" }],
      },
    ]);
    expect(statesIn(diagnosis)).toEqual({ "edge-1": "unknown", "edge-2": "unknown", aws: "healthy" });
  });

  test("a fault that was there before the outage stays a finding", () => {
    const [stopped, draft] = [provider(), buildCluster({ release })];
    stopped.scaleToZero(hours(1));
    blockDrain(draft, draft.worker(), hours(9));
    expect(rulesIn(stopped, draft)).toEqual(["provider-down", "drain-blocked"]);
  });

  test("a crash loop shows the Pod's reason, and a restart is no finding", () => {
    const [crashing, restarting] = [provider(), provider()];
    crashing.crash(hours(1));
    restarting.crash(minutes(1));
    expect(findingsIn(crashing)).toMatchObject([
      { remedies: [], evidence: [{ detail: "CrashLoopBackOff, last ended by OOMKilled" }, {}] },
    ]);
    expect(causesIn(restarting)).toEqual([]);
  });

  test("an inventory entry without a Deployment is named, but only where Deployments are visible", () => {
    const deleted = provider();
    deleted.remove(deleted.deployment);
    expect(causesIn(deleted)).toEqual([]);
    expect(causesIn(deleted, buildProvider("cluster-api", { release }))).toEqual([
      "provider-down Provider/infrastructure-openstack",
    ]);
  });

  test("a stopped spare copy is no outage", () => {
    const spare = provider({ namespace: "capo-dev" });
    spare.scaleToZero();
    expect(causesIn(provider(), spare)).toEqual([]);
  });
});

test("a helper that a provider ships beside its controller neither stands in for it nor races it", () => {
  const provider = buildProvider("infrastructure-aws");
  const helper = set(structuredClone(provider.deployment), {
    "metadata.name": "cloud-operator",
    "spec.template.spec.containers": [{ name: "manager", image: "registry.example.com/cloud-operator:v2" }],
  });
  provider.objects.push(helper);
  expect(causesIn(provider)).toEqual([]);
  provider.scaleToZero(hours(1));
  expect(causesIn(provider)).toEqual(["provider-down Deployment/capa-controller-manager"]);
});

describe("a stopped clusterctl upgrade", () => {
  function stoppedBy(manager) {
    return ["cluster-api", "infrastructure-openstack"].map((name) => {
      const provider = buildProvider(name);
      provider.scaleToZero(hours(1));
      const claim = { manager, time: provider.ago(hours(1)), fieldsV1: { "f:spec": { "f:replicas": {} } } };
      set(provider.deployment, { "metadata.managedFields": [claim] });
      return provider;
    });
  }

  test("is one finding, and providers that were stopped by hand are one each", () => {
    expect(findingsIn(...stoppedBy("kubectl"))).toHaveLength(2);
    expect(findingsIn(...stoppedBy("clusterctl"))).toMatchObject([
      {
        summary: "A clusterctl upgrade stopped, and left cluster-api and infrastructure-openstack down",
        remedies: [{ remedy: "restore-provider" }, { remedy: "restore-provider" }],
      },
    ]);
  });

  test("keeps its id once it has deleted a provider, and then offers no scaling up", () => {
    const [core, other] = stoppedBy("clusterctl");
    const [{ id }] = findingsIn(core, other);
    core.remove(core.deployment);
    expect(findingsIn(core, other)).toMatchObject([{ id, remedies: [], since: core.ago(hours(1)) }]);
  });
});

test.each([
  ["has run for a minute after a back-off", { runsFor: minutes(1), waited: minutes(5), restartCount: 24 }, 1],
  ["has outlasted its last run", { runsFor: minutes(20), waited: minutes(5), restartCount: 24 }, 0],
  ["was restarted at once", { runsFor: minutes(1), waited: 0, restartCount: 24 }, 0],
  ["has seldom crashed", { runsFor: minutes(1), waited: minutes(5), restartCount: 2 }, 0],
])("one look at a running provider that %s", (_, { runsFor, waited, restartCount }, findings) => {
  const provider = buildProvider("infrastructure-openstack");
  const terminated = {
    startedAt: provider.ago(runsFor + waited + minutes(2)),
    finishedAt: provider.ago(runsFor + waited),
  };
  const state = { running: { startedAt: provider.ago(runsFor) } };
  set(provider.pod, {
    "status.containerStatuses": [{ name: "manager", restartCount, state, lastState: { terminated } }],
  });
  expect(findingsIn(provider, buildCluster()).map(({ summary }) => summary)).toEqual(
    Array(findings).fill("The provider infrastructure-openstack keeps crashing"),
  );
});
