import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { set } from "@/lib/demo/draft";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { expireCertificates } from "@/lib/demo/incidents/control-plane";
import { RELEASES } from "@/lib/demo/kinds";
import { days, hours } from "@/lib/kube/time";
import { diagnose, findingsIn, rulesIn, stateOf } from "@/lib/testing/diagnose";

describe.each(RELEASES)("on %s", (release) => {
  const expiringIn = (within, spec = {}) => {
    const draft = buildCluster({ release });
    expireCertificates(draft, within);
    set(draft.controlPlane, spec);
    return draft;
  };

  test.each([
    [days(200), []],
    [
      days(20),
      [
        {
          severity: "warning",
          summary: "The certificates of edge-1-cp expire on 2026-06-21",
          remedies: [{ remedy: "roll-out" }],
        },
      ],
    ],
    [days(3), [{ severity: "critical", remedies: [{ remedy: "roll-out" }] }]],
  ])("%i ms ahead, and the cluster is still healthy", (within, findings) => {
    expect(findingsIn(expiringIn(within))).toMatchObject(findings);
    expect(stateOf(expiringIn(within))).toBe("healthy");
  });

  test("a configured renewal is given its chance", () => {
    const path = release === "v1.13" ? "spec.rollout.before" : "spec.rolloutBefore";
    const renewing = { [`${path}.certificatesExpiryDays`]: 14 };
    expect(rulesIn(expiringIn(days(20), renewing))).toEqual([]);
    expect(rulesIn(expiringIn(days(10), renewing))).toEqual(["certificates-expiring"]);
  });

  test("one finding passes through its stages by time alone", () => {
    const diagnosis = diagnose(expiringIn(days(40)));
    const stages = [0, 1, 2].map(() => (diagnosis.run(diagnosis.wakeAt), diagnosis.findings()[0]));
    expect(stages.map(({ severity, remedies }) => [severity, remedies.length])).toEqual([
      ["warning", 1],
      ["critical", 1],
      ["critical", 0],
    ]);
    expect(new Set(stages.map(({ id }) => id)).size).toBe(1);
  });

  test("once expired they explain the lost connection, and not before", () => {
    const rulesWith = (within) => {
      const draft = expiringIn(within);
      loseConnection(draft, hours(20));
      return rulesIn(draft).sort();
    };
    expect(rulesWith(-hours(21))).toEqual(["certificates-expiring"]);
    expect(rulesWith(days(3))).toEqual(["certificates-expiring", "workload-unreachable"]);
  });
});

test.each([
  ["Kubeadm", '"kubeadm certs renew all"'],
  ["CK8s", '"k8s refresh-certs --expires-in 1y"'],
])("expired certificates of a %s control plane are renewed with its own command", (controlPlane, command) => {
  const draft = buildCluster({ controlPlane });
  expireCertificates(draft, -hours(1));
  expect(findingsIn(draft)).toMatchObject([{ advice: expect.stringContaining(command) }]);
});
