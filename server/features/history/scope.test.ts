import { expect, test } from "vitest";
import { observationsOfEpisode } from "@/lib/history/episode";
import { Scope } from "@/server/auth/scope/scope";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import { scopeEpisode } from "./scope";

const OWN = "Cluster/retail/edge-1";
const FOREIGN = "Cluster/bank/secret";

const saying = (detail: string, cited = OWN, managementCluster = "west") => ({
  ...{ at: 1, severity: "warning", object: OWN, summary: "It is blocked" },
  message: { managementCluster, object: cited, detail },
});

function entriesFor(namespaces: string[], managementClusters: string[], changes: object) {
  const scope = new Scope([{ role: "viewer", managementClusters, namespaces, through: [] }]);
  const episode = {
    ...{ managementCluster: "west", namespace: "retail", name: "edge-1", openedAt: 0 },
    finding: { id: "f", rule: "topology-blocked", since: "1970-01-01T00:00:00Z", ...saying("first"), ...changes },
    closed: { at: 2, ending: "cleared" },
  };
  return observationsOfEpisode(scopeEpisode(new ScopeFilter(scope, [{ name: "west" }, { name: "secret" }]), episode));
}

test.each([
  ["a message about another namespace", { revisions: [saying("secret", FOREIGN)] }],
  ["an earlier message about one", { ...saying("secret", FOREIGN), revisions: [saying("second")] }],
  ["a message from another management cluster", { revisions: [saying("secret thing", OWN, "east")] }],
  ["a message about a twin in one", { revisions: [saying("moved to secret", OWN, "secret")] }],
  ["a summary of an object elsewhere", { revisions: [{ ...saying("first"), object: FOREIGN, summary: "secret" }] }],
  ["a last summary of one", { last: { object: FOREIGN, summary: "secret" } }],
])("a tenant does not read %s", (_, changes) => {
  expect(JSON.stringify(entriesFor(["*"], ["*"], changes))).toContain("secret");
  expect(JSON.stringify(entriesFor(["retail"], ["west"], changes))).not.toContain("secret");
});

test("a tenant reads the changes in scope, and has no entry for the others", () => {
  const revisions = [
    saying("second"),
    saying("secret", FOREIGN),
    { ...saying("secret", FOREIGN), severity: "critical" },
  ];
  expect(entriesFor(["retail"], ["west"], { revisions }).slice(1, -1)).toMatchObject([
    { summary: "Reworded: It is blocked", detail: "The message changed from “first” to “second”." },
    { summary: "Changed from warning to critical: It is blocked", detail: undefined },
  ]);
});
