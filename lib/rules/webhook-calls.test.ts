import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { addWorker, reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, rulesIn } from "@/lib/testing/diagnose";

const NAME = "validation.openstackserver.infrastructure.cluster.x-k8s.io";
const failedCall = (name = NAME) =>
  `Internal error occurred: failed calling webhook "${name}": failed to call webhook: Post "https://capo-webhook-service.capo-system.svc:443/validate": tls: failed to verify certificate: x509: certificate signed by unknown authority`;

describe.each(RELEASES)("on %s", (release) => {
  function provider() {
    const draft = buildProvider("infrastructure-openstack", { release });
    const rules = [{ apiGroups: ["infrastructure.cluster.x-k8s.io"], resources: ["openstackservers"] }];
    const clientConfig = { service: { namespace: "capo-system", name: "capo-webhook-service" } };
    const fields = { apiVersion: "admissionregistration.k8s.io/v1", "metadata.namespace": undefined };
    const webhooks = [{ name: NAME, failurePolicy: "Fail", rules, clientConfig }];
    draft.add("ValidatingWebhookConfiguration", "capo", { age: 0 }, { ...fields, webhooks });
    draft.add("MutatingWebhookConfiguration", "capo", { age: 0 }, fields);
    return draft;
  }

  function inCondition(name, message = failedCall()) {
    const draft = buildCluster({ release, name });
    const { infrastructure } = addWorker(draft, "server", hours(1));
    reportError(draft, infrastructure, "InstanceReady=False/InstanceCreateFailed", message, hours(1));
    return draft;
  }

  function inEvents(...minutesAgo) {
    const draft = buildCluster({ release, name: "edge-2" });
    const { server } = addWorker(draft, "server", hours(1));
    for (const ago of minutesAgo) draft.event(server, "FailedCreate", failedCall(), { ago: minutes(ago) });
    return draft;
  }

  test("a failed call in a condition or an Event is one finding, on only the clusters that report it", () => {
    const findings = findingsIn(
      inCondition("edge-1"),
      inEvents(50, 3),
      buildCluster({ release, name: "well" }),
      provider(),
    );
    expect(findings).toMatchObject([
      {
        rule: "webhook-down",
        object: "Deployment/capo-system/capo-controller-manager",
        clusters: ["retail/edge-1", "retail/edge-2"],
        advice: expect.stringContaining("caBundle"),
      },
    ]);
    expect(evidenceText(findings[0])).toContain("x509");
  });

  test("an Event that has stopped coming, or a webhook that is not this cluster's, is not", () => {
    expect(rulesIn(inEvents(55, 40), provider())).toEqual(["provisioning-stalled"]);
    expect(rulesIn(inCondition("edge-1", failedCall("policy.example.com")), provider())).toEqual([
      "infrastructure-error",
    ]);
  });

  test("an outage is reported once, and the errors that it leaves behind wait for the next retry", () => {
    const [draft, crashed, back] = [inCondition("edge-1"), provider(), provider()];
    crashed.crash(hours(2));
    expect(causesIn(draft, crashed)).toEqual(["webhook-down Deployment/capo-controller-manager"]);
    const available = { type: "Available", status: "True", lastTransitionTime: back.ago(minutes(3)) };
    set(back.deployment, { "status.conditions": [available] });
    expect(rulesIn(draft, back)).not.toContain("webhook-down");
  });
});
