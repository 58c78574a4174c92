import { expect, test } from "vitest";
import { Catalog } from "./catalog";

test("a kind that a provider's object owns is watched, though its CRD has no label", () => {
  const catalog = new Catalog(() => {});
  const watched = () => catalog.customKinds().map(({ kind }) => kind.kind);
  catalog.put({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "resourcegroups.resources.azure.com" },
    spec: {
      group: "resources.azure.com",
      names: { kind: "ResourceGroup", plural: "resourcegroups" },
      versions: [{ name: "v1api20200601", served: true, storage: true }],
    },
  });
  expect(watched()).toEqual([]);
  catalog.put({ apiVersion: "infrastructure.cluster.x-k8s.io/v1beta1", kind: "AzureCluster", metadata: { name: "a" } });
  expect(watched()).toEqual(["ResourceGroup"]);
});
