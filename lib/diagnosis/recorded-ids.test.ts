import { expect, test } from "vitest";
import { RecordedIds } from "./recorded-ids";

const PLACE = { managementCluster: "west", rule: "node-unhealthy" };
const recorded = (id, name) => ({ ...PLACE, id, object: `Machine/retail/${name}` });
const fault = (id, name) => ({ ...PLACE, id, ownerChain: [{ kind: "Machine", namespace: "retail", name }] });
const idsOf = (ids, ...faults) => ids.apply(faults).map(({ id }) => id);

test("all the faults of a finding take the id under which one of their objects is on record", () => {
  const ids = new RecordedIds([recorded("old", "a")]);
  expect(idsOf(ids, fault("new", "b"), fault("new", "a"), fault("other", "c"))).toEqual(["old", "old", "other"]);
});

test("two findings about one object stay two", () => {
  expect(idsOf(new RecordedIds([recorded("same", "a")]), fault("new", "a"), fault("same", "a"))).toEqual([
    "new",
    "same",
  ]);
  expect(idsOf(new RecordedIds([recorded("old", "a")]), fault("one", "a"), fault("two", "a"))).toEqual(["old", "two"]);
});

test("a fault after the first diagnosis has its own id, as on every other replica", () => {
  const ids = new RecordedIds([recorded("old", "a")]);
  ids.forget("west");
  expect(idsOf(ids, fault("new", "a"))).toEqual(["new"]);
});
