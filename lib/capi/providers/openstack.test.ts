import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { addWorker, reportError, startAfresh } from "@/lib/demo/incidents/provisioning";
import { hours } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";

function conflict(infrastructure: string) {
  const draft = buildCluster({ infrastructure });
  reportError(draft, draft.infrastructure, "NetworkReady=False/CreateFailed", "The name already exists", hours(1));
  return draft;
}

function stalledServer(infrastructure: string) {
  const draft = buildCluster({ infrastructure });
  addWorker(draft, "server", hours(1));
  return draft;
}

function stalledInfrastructure(infrastructure: string) {
  const draft = buildCluster({ infrastructure, members: 1, age: hours(1) });
  startAfresh(draft, "bootstrap");
  set(draft.cluster, { "status.initialization": undefined });
  set(draft.infrastructure, { "status.ready": false });
  return draft;
}

describe.each([
  { rule: "cloud-conflict", build: conflict, words: "spec.managedSecurityGroups" },
  { rule: "provisioning-stalled", build: stalledServer, words: "flavor" },
  { rule: "provisioning-stalled", build: stalledInfrastructure, words: "security group" },
])("$rule's advice about $words", ({ rule, build, words }) => {
  test("is given on OpenStack", () => {
    expect(findingsIn(build("OpenStack"))).toMatchObject([{ rule, advice: expect.stringContaining(words) }]);
  });

  test.each(["VSphere", "AWS"])("is not given on %s", (infrastructure) => {
    expect(findingsIn(build(infrastructure))).toMatchObject([{ rule, advice: expect.not.stringContaining(words) }]);
  });
});
