import { expect, test } from "vitest";
import { Scope } from "./scope";

const right = (role, managementClusters, namespaces) => ({ role, managementClusters, namespaces });

test("rights add up, and never mix", () => {
  const scope = new Scope([right("viewer", ["prod"], ["*"]), right("operator", ["test"], ["team-*"])]);
  expect(scope.operates("test", "Cluster/team-a/one")).toBe(true);
  expect(scope.operates("prod", "Cluster/team-a/one")).toBe(false);
  expect(scope.sees("prod", "billing")).toBe(true);
  expect(scope.sees("test", "billing")).toBe(false);
  expect(scope.sees("test", "my-team-a")).toBe(false);
  expect(scope.knows("Prod")).toBe(false);
});

test("providers and cluster-scoped objects take the whole management cluster", () => {
  const shared = ["Deployment/capo-system/manager", "Provider/capo-system/openstack", "CustomResourceDefinition//x"];
  const operated = (namespaces) =>
    shared.filter((object) => new Scope([right("operator", ["*"], namespaces)]).operates("prod", object));
  expect(operated(["capo-system", "**"])).toEqual([]);
  expect(operated(["*"])).toEqual(shared);
});

test("a pattern matches the name of an EKS context", () => {
  expect(new Scope([right("viewer", ["arn:*-prod"], ["*"])]).knows("arn:aws:eks:eu-west-1:1:cluster/capi-prod")).toBe(
    true,
  );
});
