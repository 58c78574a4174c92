import { test, expect } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { exhaustQuota, reportError } from "@/lib/demo/incidents/provisioning";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";
import { Watch } from "@/lib/testing/watch";

const DOWN = `failed to sign in: Post "https://cloud.example:5000/v3": dial tcp 192.0.2.7:5000: i/o timeout`;

function failing(name, message, ago = hours(1)) {
  const draft = buildCluster({ name, infrastructure: "Nimbus" });
  reportError(draft, draft.infrastructure, "CloudReady=False/SessionFailed", message, ago);
  return draft;
}

const rowsOf = (findings) => findings.map(({ severity, clusters }) => `${severity} ${clusters.length}`);

test("one endpoint is one critical finding, however each cluster words it, and another endpoint is another", () => {
  const refused = DOWN.replace("i/o timeout", "connect: connection refused");
  const drafts = [
    failing("a", DOWN),
    failing("b", refused),
    failing("c", DOWN.replace("cloud.", "other."), minutes(30)),
  ];
  expect(rowsOf(findingsIn(...drafts))).toEqual(["critical 2", "critical 1"]);
});

test("a deletion that the outage blocks is its symptom", () => {
  const draft = failing("a", DOWN);
  const { machine, infrastructure } = draft.worker();
  for (const object of [machine, infrastructure]) set(object, { "metadata.deletionTimestamp": draft.ago(minutes(50)) });
  expect(findingsIn(draft)).toMatchObject([
    { rule: "infrastructure-error", symptoms: [{ rule: "finalizer-blocked" }] },
  ]);
});

test("the same error in two clusters is one finding, which keeps its id when the first recovers", () => {
  const drafts = [
    failing("a", "image ubuntu-24 is not in the catalog", hours(2)),
    failing("b", "image ubuntu-24 is not in the catalog"),
  ];
  const watch = new Watch(...drafts);
  expect(rowsOf(watch.findings)).toEqual(["warning 2"]);
  set(drafts[0].infrastructure, { status: buildCluster({ infrastructure: "Nimbus" }).infrastructure.status });
  expect([watch.pass(hours(1)).restart().pass(minutes(1)).story, watch.findings[0].clusters]).toEqual([
    ["infrastructure-error 0-"],
    ["retail/b"],
  ]);
});

test.each([
  ["one identity", "shared", ["critical 2"]],
  ["an identity each", undefined, ["critical 1", "critical 1"]],
])("refused credentials with %s give %j", (_, identity, rows) => {
  const drafts = ["a", "b"].map((name) => {
    const draft = failing(name, "failed to sign in: 401 Unauthorized");
    set(draft.infrastructure, { "spec.identityRef": { kind: "NimbusIdentity", name: identity ?? name } });
    return draft;
  });
  expect(rowsOf(findingsIn(...drafts))).toEqual(rows);
});

test("a later outage does not swallow an error that needs its own repair", () => {
  const [draft, provider] = [buildCluster(), buildProvider("infrastructure-openstack")];
  exhaustQuota(draft, minutes(9));
  const watch = new Watch(draft, provider);
  provider.scaleToZero(0);
  expect(watch.pass(minutes(20)).story).toEqual(["infrastructure-error 1-", "provider-down 5-"]);
});

test("clusters that shared an outage, and now have errors of their own, get a finding each", () => {
  const drafts = [failing("a", DOWN, hours(2)), failing("b", DOWN)];
  const watch = new Watch(...drafts);
  const errors = ["datastore 'fast' is full", "network 'vlan7' not found"];
  drafts.forEach((draft, index) =>
    reportError(draft, draft.infrastructure, "CloudReady=False/SessionFailed", errors[index], 0),
  );
  expect(
    watch
      .pass(minutes(15))
      .findings.map(({ summary }) => summary.split(": ")[1])
      .sort(),
  ).toEqual(errors);
});

test.each([
  [
    "two ids",
    ["group 11111111-2222-4333-8444-555555555555 is missing", "group 99999999-2222-4333-8444-555555555555 is missing"],
  ],
  ["a timeout", ["timed out waiting for the condition", "timed out waiting for the condition"]],
  ["a quota that counts to 504", Array(2).fill("[POST https://cloud.example/ports]: Quota exceeded: used 504 of 510")],
])("errors that share only %s are neither one cause nor an outage", (_, messages) => {
  const drafts = messages.map((message, index) => {
    const draft = failing(`c${index}`, message);
    set(draft.infrastructure, { "spec.identityRef": { kind: "NimbusIdentity", name: `own-${index}` } });
    return draft;
  });
  expect(rowsOf(findingsIn(...drafts))).toEqual(["warning 1", "warning 1"]);
});
