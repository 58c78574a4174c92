import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { fail } from "@/lib/demo/incidents/failures";
import { addWorker, reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  test.each([
    [minutes(1), []],
    [hours(2), ["workload-unreachable Cluster/edge-1"]],
  ])("a connection that has been down for %i ms gives %j", (ago, causes) => {
    const draft = buildCluster({ release });
    loseConnection(draft, ago);
    expect(causesIn(draft)).toEqual(causes);
  });

  test("a failing load balancer, or the loss of the only member's server, is the deeper cause", () => {
    const draft = buildCluster({ release, infrastructure: "AWS" });
    loseConnection(draft, hours(1));
    reportError(draft, draft.infrastructure, "LoadBalancerReady=False/LoadBalancerFailed", "not found", hours(1));
    expect(causesIn(draft)).toEqual(["infrastructure-error AWSCluster/edge-1"]);

    const single = buildCluster({ release, members: 1 });
    loseConnection(single, hours(1));
    fail(single, single.member().server, "The server was deleted");
    expect(rulesIn(single)).toEqual(["terminal-failure"]);
  });
});

test("a Machine made during the outage gets no join token, which is no second fault", () => {
  const draft = buildCluster();
  addWorker(draft, "bootstrap", hours(1));
  loseConnection(draft, hours(2));
  expect(rulesIn(draft)).toEqual(["workload-unreachable"]);
});
