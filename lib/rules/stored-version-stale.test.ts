import { expect, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { buildProvider } from "@/lib/demo/provider";
import { findingsIn } from "@/lib/testing/diagnose";

test.each([
  [
    ["v1beta1", "v1beta2"],
    "Webhook",
    [
      {
        rule: "stored-version-stale",
        severity: "info",
        summary: "Some AWSCluster objects may still be stored as v1beta1",
      },
    ],
  ],
  [["v1beta2"], "Webhook", []],
  [["v1beta1", "v1beta2"], "None", []],
])("stored versions %j with conversion %s", (versions, strategy, findings) => {
  const draft = buildProvider("infrastructure-aws");
  set(draft.convert("AWSCluster", versions), { "spec.conversion.strategy": strategy });
  expect(findingsIn(draft)).toMatchObject(findings);
});
