import { expect, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { buildProvider } from "@/lib/demo/provider";
import { days } from "@/lib/kube/time";
import { findingsIn, rulesIn } from "@/lib/testing/diagnose";

function running(namespace, args, replicas = 1) {
  const draft = buildProvider("infrastructure-openstack", { namespace });
  draft.deployment.spec.template.spec.containers[0].args = args;
  set(draft.deployment, { "spec.replicas": replicas, "status.availableReplicas": replicas });
  return draft;
}

test.each([
  [["--leader-elect"], false],
  [["--enable-leader-election=true"], false],
  [["--leader-elect=false"], true],
  [[], true],
])("two Pods with %j race: %s", (args, races) => {
  expect(rulesIn(running("capo", args, 2))).toEqual(races ? ["duplicate-controllers"] : []);
});

test.each([
  [["--leader-elect"], ["--leader-elect"], true],
  [[], ["--namespace=a"], true],
  [["--namespace", "b"], ["--namespace=a"], false],
  [["--watch-filter=x"], ["--watch-filter=y"], false],
  [["--watch-filter=x"], ["--namespace=a"], true],
])("installations with %j and %j race: %s", (older, newer, races) => {
  const second = running("capo-dev", newer);
  set(second.deployment, { "metadata.creationTimestamp": second.ago(days(2)), "metadata.labels": undefined });
  expect(findingsIn(running("capo", older), second).map(({ object }) => object)).toEqual(
    races ? ["Deployment/capo-dev/capo-controller-manager"] : [],
  );
});
