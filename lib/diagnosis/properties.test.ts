import fc from "fast-check";
import { expect, test } from "vitest";
import { indexKey } from "@/lib/capi/cache/object-cache";
import { trim } from "@/lib/capi/providers";
import { NOW } from "@/lib/demo/cluster";
import { demoFleet } from "@/lib/demo/fleet";
import { refTo } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { cacheOf, diagnosisOf, trimAll } from "@/lib/testing/diagnose";
import { clusterView } from "@/server/features/clusters/cluster";

const SEED = 20260601;
const SITES = demoFleet(NOW).map(({ name, objects }) => ({ name, objects: trimAll(objects) }));
const fleetOf = (sites) => sites.map(({ name, objects }) => cacheOf(name, objects));
const idOf = ({ managementCluster, namespace, name }) => `${managementCluster}/${namespace}/${name}`;

const outcome = (diagnosis) => ({
  findings: diagnosis.findings(),
  clusters: diagnosis.clusters(),
});

function pathsIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

/** A copy with one field removed or replaced. */
function damage(object, pick, replacement) {
  const copy = JSON.parse(JSON.stringify(object));
  const paths = pathsIn(copy);
  const path = paths[pick % paths.length];
  path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = replacement;
  return trim(JSON.parse(JSON.stringify(copy)));
}

const anyIndex = fc.noBias(fc.nat());
const change = fc.record({
  site: anyIndex,
  object: anyIndex,
  field: anyIndex,
  kind: fc.constantFrom("remove", "damage", "damage", "restore"),
  value: fc.constantFrom(undefined, null, "False", "", 0, 7, true, [], [null], {}),
});

/** Changes cluster around a few places, so that they meet. */
function apply(fleet, { site, object, field, kind, value }, around) {
  const { objects } = SITES[site % SITES.length];
  const cache = fleet[site % SITES.length];
  const original = objects[(around + (object % 120)) % objects.length];
  const next = kind === "damage" ? damage(original, field, value) : original;
  return [cache.name, kind === "remove" || !next ? cache.remove(refTo(original)) : cache.put(next)];
}

test("the order of objects and of management clusters changes no result", () => {
  const expected = outcome(diagnosisOf(fleetOf(SITES)));
  const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length });
  const sites = fc
    .tuple(...SITES.map(({ name, objects }) => shuffled(objects).map((objects) => ({ name, objects }))))
    .chain(shuffled);
  fc.assert(
    fc.property(sites, (sites) => void expect(outcome(diagnosisOf(fleetOf(sites)))).toEqual(expected)),
    { seed: SEED, numRuns: 5, endOnFailure: true },
  );
});

test("incremental diagnosis after any changes equals diagnosis from scratch", () => {
  const detected = (diagnosis) =>
    Object.fromEntries(diagnosis.clusters().map((id) => [idOf(id), diagnosis.cluster(id).faults]));
  const batches = fc.array(fc.array(change, { minLength: 1, maxLength: 30 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(anyIndex, batches, (around, batches) => {
      const fleet = fleetOf(SITES);
      const incremental = diagnosisOf(fleet);
      // What has no timestamp is timed from when it was first seen. This one sees the same, and reruns every rule.
      const exhaustive = diagnosisOf(fleet);
      batches.forEach((batch, index) => {
        for (const next of batch) incremental.invalidate(...apply(fleet, next, around));
        for (const { name } of fleet) exhaustive.invalidate(name, [indexKey.syncStatus]);
        for (const diagnosis of [incremental, exhaustive]) diagnosis.run(NOW + minutes(4 * index));
        expect(outcome(incremental)).toEqual(outcome(exhaustive));
      });
      expect(detected(incremental)).toEqual(detected(diagnosisOf(fleet)));
    }),
    { seed: SEED, numRuns: 8, endOnFailure: true },
  );
});

test("no missing or mistyped field, and no missing object, breaks a rule or a page", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(change, anyIndex), { minLength: 1500, maxLength: 1500 }), (changes) => {
      const fleet = fleetOf(SITES);
      for (const [next, around] of changes) apply(fleet, next, around);
      const diagnosis = diagnosisOf(fleet);
      expect(diagnosis.findings().filter(({ summary }) => summary.includes("could not apply"))).toEqual([]);
      for (const cluster of diagnosis.clusters()) {
        expect(clusterView(diagnosis, cluster, new Map()).tree.name).toBe(cluster.name);
      }
    }),
    { seed: SEED, numRuns: 6, endOnFailure: true },
  );
});
