import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { blockDrain, hangOnLogShipper } from "@/lib/demo/incidents/deletion";
import { hours } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";
import { groupAlike, groupKeyOf } from "./rows";

function findingOf(name, breakIt, options = {}) {
  const draft = buildCluster({ name, namespace: `team-${name}`, ...options });
  breakIt(draft);
  return findingsIn(draft)[0];
}

const blocked = (workload?) => (draft) => blockDrain(draft, draft.worker(), hours(1), workload);
const sizesOf = (findings) => groupAlike(findings, (it) => it, groupKeyOf).map(({ length }) => length);

test("the same Pod is alike in any cluster, namespace and API version, and on any number of Machines", () => {
  const onTwo = (draft) => [0, 1].forEach((index) => blockDrain(draft, draft.worker(index), hours(3)));
  const findings = [
    findingOf("ash", blocked()),
    findingOf("elm", blocked(), { namespace: "billing", release: "v1.10" }),
    findingOf("oak", onTwo),
  ];
  expect(sizesOf(findings)).toEqual([3]);
});

test("the Pods of one Deployment are alike, whatever their generated names", () => {
  const names = Array.from({ length: 40 }, (_, index) => `edge-${index}`);
  expect(sizesOf(names.map((name) => findingOf(name, (draft) => hangOnLogShipper(draft, hours(1)))))).toEqual([40]);
});

test("another Pod, or a control plane Machine, is not alike", () => {
  const findings = [
    findingOf("ash", blocked()),
    findingOf("elm", blocked("shop/cart-db")),
    findingOf("oak", (draft) => blockDrain(draft, draft.member(), hours(1))),
    findingOf("yew", blocked()),
  ];
  expect(sizesOf(findings)).toEqual([2, 1, 1]);
});

const base = findingOf("ash", blocked());
const saying = (cluster, detail) => ({
  ...base,
  id: cluster,
  clusters: [`team/${cluster}`],
  evidence: [{ object: `Machine/team/${cluster}-md-0-x7k2p`, detail }],
});

test.each([
  [true, "Secret team/ash-cloud is missing.", "Secret other/elm-cloud is missing."],
  [true, "No server for ash-md-0-x7k2p.", "No server for elm-md-0-x7k2p."],
  [true, "dial 10.0.0.4:6443 failed at 2026-06-01T11:02:03Z", "dial 10.1.7.44:6443 failed at 2026-06-01T09:00:59Z"],
  [true, "req-5f2b8c1d-aaaa-4bbb-8ccc-0123456789ab: quota", "req-9e8d7c6b-1111-4222-9333-abcdefabcdef: quota"],
  [false, "The cloud answered 409", "The cloud answered 502"],
  [false, "Quota exceeded for cores", "Quota exceeded for ram"],
])("it is %s that %j is like %j", (isAlike, first, second) => {
  expect(sizesOf([saying("ash", first), saying("elm", second)])).toEqual(isAlike ? [2] : [1, 1]);
});

test("findings of one cluster, or of several each, stay apart", () => {
  expect(sizesOf([base, { ...base, id: "other" }])).toEqual([1, 1]);
  expect(sizesOf(["a", "b"].map((id) => ({ ...base, id, clusters: [`${id}/one`, `${id}/two`] })))).toEqual([1, 1]);
});
