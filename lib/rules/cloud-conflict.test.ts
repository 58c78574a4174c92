import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { failInfrastructure, leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { reportError } from "@/lib/demo/incidents/provisioning";
import { RELEASES } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { hours, minutes } from "@/lib/kube/time";
import { causesIn, evidenceText, findingsIn, rulesIn } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  const CONFLICT = "Expected HTTP response code [201], but got 409 instead";
  function erring(message, ago) {
    const draft = buildCluster({ release });
    reportError(draft, draft.infrastructure, "SecurityGroupsReady=False/SecurityGroupCreateFailed", message, ago);
    return draft;
  }

  test.each([
    [CONFLICT, minutes(1), []],
    [CONFLICT, hours(1), ["cloud-conflict"]],
    ["more than one security group found named: a", hours(1), ["cloud-conflict"]],
    ["got 500 for request 7c1e-409-9a02", hours(1), ["infrastructure-error"]],
  ])("%s for %i ms gives %j", (message, ago, rules) => {
    expect(rulesIn(erring(message, ago))).toEqual(rules);
  });

  test("a conflict in the failure fields is a conflict while it stands, and a stale failure afterwards", () => {
    const draft = buildCluster({ release });
    leaveStaleFailure(draft, CONFLICT);
    expect(rulesIn(draft)).toEqual(["stale-failure"]);
    failInfrastructure(draft, CONFLICT);
    expect(causesIn(draft)).toEqual(["cloud-conflict OpenStackCluster/edge-1"]);
  });

  test("a second installation is the cause, and cites the conflict however young", () => {
    const providers = ["capo-system", "capo-dev"].map((namespace) =>
      buildProvider("infrastructure-openstack", { release, namespace }),
    );
    for (const ago of [1000, hours(1)]) {
      const findings = findingsIn(erring(CONFLICT, ago), ...providers);
      expect(findings).toMatchObject([{ rule: "duplicate-controllers", clusters: ["retail/edge-1"] }]);
      expect(evidenceText(findings[0])).toContain("409");
    }
  });
});

test.each(["OverQuota: Quota exceeded for resources: floatingip", "No more IP addresses available on network"])(
  "a 409 that says %s is a shortage, not a conflict",
  (words) => {
    const draft = buildCluster();
    reportError(draft, draft.infrastructure, "NetworkReady=False/CreateFailed", `got 409 instead: ${words}`, hours(1));
    expect(rulesIn(draft)).toEqual(["infrastructure-error"]);
  },
);
