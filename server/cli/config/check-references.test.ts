import { expect, test, vi } from "vitest";
import { checkReferences } from "./check-references";

const bindingTo = (...managementClusters) => ({
  auth: { bindings: [{ role: "viewer", managementClusters, namespaces: ["*"] }] },
});

function warningsOf(config) {
  const warn = vi.fn();
  checkReferences({ managementClusters: [], status: {}, ...config }, ["eu-west", "us-east"], { warn });
  return warn.mock.calls.flat();
}

test("refuses a binding to an unknown management cluster, and names the known ones", () => {
  expect(() => warningsOf(bindingTo("eu-west", "us-esat"))).toThrow(
    'auth.bindings[0].managementClusters: "us-esat" matches no management cluster. Refloat knows eu-west and us-east',
  );
});

test("refuses a status component in an unknown management cluster", () => {
  const status = { components: [{ name: "All" }, { name: "Edge", managementClusters: ["eu-*"] }] };
  expect(() => warningsOf({ status })).toThrow('status.components[1].managementClusters: "eu-*" matches no');
});

test("only warns of a pattern that matches none", () => {
  expect(warningsOf(bindingTo("*", "eu-*", "ap-*"))).toEqual([expect.stringContaining('"ap-*" matches no')]);
});

test("one that the config lists is known by its name, even if the flags leave it out", () => {
  const managementClusters = [{ context: "lab" }, { context: "admin@prod", name: "prod" }];
  expect(warningsOf({ managementClusters, ...bindingTo("lab", "prod") })).toEqual([]);
  expect(() => warningsOf({ managementClusters, ...bindingTo("admin@prod") })).toThrow('"admin@prod" matches no');
});
