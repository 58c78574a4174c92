import { expect, test } from "vitest";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn } from "@/lib/testing/diagnose";

const WAITS = "PreflightCheckPassed=False/WaitingForCoreProviderReady";

function want(draft, kind, name, { installed, conditions = [], ago = hours(1) }) {
  const object = draft.add(
    kind,
    name,
    { age: ago },
    {
      apiVersion: "operator.cluster.x-k8s.io/v1alpha2",
      "spec.version": "v2.0.0",
      "status.installedVersion": installed,
    },
  );
  draft.oldConditions(object, conditions, { ago, message: `What the operator says of ${name}` });
  return draft;
}

const core = () =>
  want(buildProvider("cluster-api"), "CoreProvider", "cluster-api", { installed: "v2.0.0", conditions: ["Ready"] });
const aws = (draft, state) => want(draft, "InfrastructureProvider", "aws", state);

test("a provider that is installed as asked, or has only just been asked for, is no finding", () => {
  expect(causesIn(aws(core(), { conditions: [WAITS], ago: minutes(2) }))).toEqual([]);
  const reverted = { installed: "v2.0.0", conditions: ["Ready", "ProviderUpgraded=False/ComponentsUpgradeError"] };
  expect(causesIn(aws(buildProvider("infrastructure-aws"), reverted))).toEqual([]);
});

test.each([
  [["ProviderInstalled=False/ComponentsFetchError"], "Repair the cause in the message"],
  [[WAITS], "The core provider is ready"],
  [[], "Check that cluster-api-operator runs"],
])("one that is never installed, with the conditions %j", (conditions, advice) => {
  expect(findingsIn(aws(core(), { conditions }))).toMatchObject([
    {
      rule: "provider-not-installed",
      severity: "critical",
      summary: expect.stringMatching(/^The operator does not install the provider infrastructure-aws/),
      advice: expect.stringContaining(advice),
    },
  ]);
});

test("providers that wait for a core provider which fails are left to its finding", () => {
  const draft = buildProvider("bootstrap-kubeadm");
  want(draft, "CoreProvider", "cluster-api", { conditions: ["ProviderInstalled=False/ComponentsFetchError"] });
  expect(causesIn(aws(draft, { conditions: [WAITS] }))).toEqual(["provider-not-installed CoreProvider/cluster-api"]);
});

test("a failed upgrade is a warning while the old version runs, and an outage once it is scaled down", () => {
  const failed = { installed: "v1.9.0", conditions: ["ProviderUpgraded=False/ComponentsUpgradeError"] };
  const draft = aws(buildProvider("infrastructure-aws"), failed);
  expect(findingsIn(draft)).toMatchObject([{ rule: "provider-not-installed", severity: "warning" }]);
  draft.scaleToZero();
  const findings = findingsIn(draft);
  expect(findings).toMatchObject([{ rule: "provider-down", remedies: [] }]);
  expect(evidenceText(findings[0])).toContain("What the operator says of aws");
});

test("an installed provider whose Deployment is not visible is down if the operator says so", () => {
  const draft = aws(core(), { installed: "v2.0.0", conditions: ["Ready=False/MinimumReplicasUnavailable"] });
  expect(causesIn(draft)).toEqual(["provider-down InfrastructureProvider/aws"]);
});
