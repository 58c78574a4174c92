import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { expireCertificates } from "@/lib/demo/incidents/control-plane";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { loseServer } from "@/lib/demo/incidents/failures";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { addWorker } from "@/lib/demo/incidents/provisioning";
import { upgradeWorkers } from "@/lib/demo/incidents/workers";
import { buildProvider } from "@/lib/demo/provider";
import { days, hours } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULE_IDS, RULES } from "@/lib/rules";
import { cacheOf, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { Diagnosis } from "./diagnosis";

const OFF = { enabled: false };
const run = (overrides, ...drafts) => diagnosisOf([cacheOf("mgmt", objectsOf(...drafts))], NOW, { overrides });
const rulesOf = (diagnosis) => diagnosis.findings().map(({ rule }) => rule);

function broken(breakIt) {
  const draft = buildCluster();
  breakIt(draft);
  return draft;
}
const draining = () => broken((draft) => blockDrain(draft, draft.worker(), hours(2)));

test("a finding takes the configured severity and runbook, and keeps its id", () => {
  const [plain] = run({}, draining()).findings();
  const override = { severity: "critical", runbook: "https://wiki.example.com/drain" };
  expect(run({ "drain-blocked": override }, draining()).findings()).toEqual([{ ...plain, ...override }]);
});

test("an advisory that is made a warning does not make its cluster stuck", () => {
  const draft = broken((it) => expireCertificates(it, days(20)));
  const diagnosis = run({ "certificates-expiring": { severity: "critical" } }, draft);
  expect([diagnosis.findings(), diagnosis.clusters()]).toMatchObject([
    [{ severity: "critical" }],
    [{ state: "healthy" }],
  ]);
});

test.each([
  ["stuck", draining()],
  ["stuck", broken((draft) => loseServer(draft, draft.worker(), hours(2)))],
  ["stuck", broken((draft) => expireCertificates(draft, -hours(1)))],
  ["paused", broken((draft) => pauseCluster(draft, hours(2)))],
])("a %s cluster stays so when every rule is off, or only advises", (state, draft) => {
  const all = (override) => run(Object.fromEntries(RULE_IDS.map((id) => [id, override])), draft);
  expect([all({}), all(OFF), all({ severity: "info" })].map((it) => it.clusters()[0].state)).toEqual(
    Array(3).fill(state),
  );
  expect([all(OFF).findings(), all(OFF).pending(), all(OFF).clusters()[0].severity]).toEqual([[], [], undefined]);
});

test("a cluster's reason says that the rule is off", () => {
  const draft = broken((it) => expireCertificates(it, -hours(1)));
  expect(run({ "certificates-expiring": OFF }, draft).clusters()[0].reason).toMatch(
    / \(rule certificates-expiring is off\)$/,
  );
});

test("what a cause would have explained is reported when it is off, or only advises", () => {
  const stopped = buildProvider("infrastructure-openstack");
  stopped.scaleToZero(hours(3));
  const draft = broken((it) => addWorker(it, "server", hours(2)));
  expect(rulesOf(run({}, stopped, draft))).toEqual(["provider-down"]);
  expect(rulesOf(run({ "provider-down": { severity: "info" } }, stopped, draft))).toEqual([
    "provisioning-stalled",
    "provider-down",
  ]);
  const off = run({ "provider-down": OFF }, stopped, draft);
  expect([rulesOf(off), off.clusters()[0].state]).toEqual([["provisioning-stalled"], "unknown"]);
  const [{ symptoms }] = run({ "provisioning-stalled": OFF }, stopped, draft).findings();
  expect(symptoms.map(({ rule }) => rule)).not.toContain("provisioning-stalled");
});

test("a rollout is still stalled when the rules that say so are off", () => {
  const draft = broken((it) => upgradeWorkers(it, hours(5)));
  const [rollout] = run(Object.fromEntries(RULE_IDS.map((id) => [id, OFF])), draft).rollouts();
  expect(rollout).toMatchObject({ state: "stalled", blockedBy: undefined });
});

test("a stored fault that cannot be read follows today's config", () => {
  const cache = cacheOf("mgmt", objectsOf(draining()));
  const before = diagnosisOf([cache]);
  const problem = { cause: "forbidden", message: "forbidden", since: NOW };
  const kinds = cache.syncStatus.kinds.map((it) => (it.kind === "Machine" ? { ...it, state: "failed", problem } : it));
  cache.setSyncStatus({ ...cache.syncStatus, kinds });
  const restarted = (overrides) => {
    const diagnosis = new Diagnosis([cache], { rules: RULES, objectionTo, overrides });
    diagnosis.restored = { memoryOf: (unit) => before.memoryOf(unit), watchedAt: () => NOW };
    diagnosis.run(NOW);
    return rulesOf(diagnosis);
  };
  expect(restarted({})).toContain("drain-blocked");
  expect(restarted({ "drain-blocked": OFF })).not.toContain("drain-blocked");
});
