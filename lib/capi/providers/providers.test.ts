import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { referencesOf } from "../model/references";
import { providerName, providerOf, PROVIDERS, trim } from ".";

const INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io";
const CONTROL_PLANE = "controlplane.cluster.x-k8s.io";

test.each([
  [INFRASTRUCTURE, "OpenStackCluster", "OpenStack"],
  ["openstack.k-orc.cloud", "Image", "OpenStack Resource Controller"],
  ["kpack.io", "Image", undefined],
  ["core.openstack.org", "OpenStackControlPlane", undefined],
  [INFRASTRUCTURE, "ExampleCluster", undefined],
])("the profile of %s %s is %s", (group, kind, name) => {
  expect(providerOf({ group, kind }).name).toBe(name);
});

test.each([
  [CONTROL_PLANE, "KubeadmControlPlane", "kubeadm"],
  [CONTROL_PLANE, "AWSManagedControlPlane", "AWS managed"],
  [INFRASTRUCTURE, "AWSCluster", "AWS"],
  [INFRASTRUCTURE, "ExampleCluster", "Example"],
  [INFRASTRUCTURE, "ExampleManagedCluster", "Example managed"],
  [INFRASTRUCTURE, "Cluster", "Cluster"],
])("%s %s is shown as %s", (group, kind, name) => {
  expect(providerName({ group, kind })).toBe(name);
});

test.each([
  ["openstack.k-orc.cloud", ["cloud"]],
  ["kpack.io", []],
])("an Image of %s refers to the Secrets %j", (group, names) => {
  const spec = { cloudCredentialsRef: { secretName: "cloud" } };
  const image = { apiVersion: `${group}/v1`, kind: "Image", metadata: { name: "a", namespace: "n" }, spec };
  expect(referencesOf(image).map(({ target }) => target.name)).toEqual(names);
});

test("a profile's fields are kept, and their neighbours are not", () => {
  const spec = { managedOptions: { onDelete: "detach", token: "hunter2" } };
  const image = trim({ apiVersion: "openstack.k-orc.cloud/v1alpha1", kind: "Image", metadata: { name: "a" }, spec });
  expect(image?.spec).toEqual({ managedOptions: { onDelete: "detach" } });
});

describe("outside the profiles, the demo and the tests", () => {
  const sources = ["app", "components", "lib", "server"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.ts$|^lib\/(demo|testing|capi\/providers)\//.test(file))
    // It knows how cloud tools name a kubeconfig's context, which has nothing to do with their providers.
    .filter((file) => file !== "components/fleet/short-name.ts")
    .map((file) => ({ file, text: readFileSync(file, "utf8") }));
  const filesWith = (pattern: RegExp) => sources.filter(({ text }) => pattern.test(text)).map(({ file }) => file);

  const words = PROVIDERS.flatMap(({ name, conditions = {}, components = {}, keepFields = [], membership }) => [
    name,
    ...Object.values(conditions).flat(),
    ...Object.keys(components),
    // A field such as `zone` or `status.errorMessage` means something else too, so only its full path counts.
    ...keepFields.map((field) => (/^[a-z]+$|^status\./.test(field) ? `spec\\.${field}` : field)),
    ...(membership?.healthConditions ?? []),
  ]);

  test("the search reads the source", () => {
    expect(filesWith(/\bproviderOf\(/)).toContain("lib/capi/model/resource.ts");
  });

  test.each([...new Set([...words, ...PROVIDERS.flatMap(({ certificates = {} }) => Object.values(certificates))])])(
    "nothing mentions %s",
    (word) => {
      expect(filesWith(new RegExp(`\\b${word}`, "i"))).toEqual([]);
    },
  );

  test("nothing uses a provider's abbreviation or vocabulary", () => {
    const abbreviations = /\b(KCP|CAP[OADV]|ORC|EKS|CK8s)\b/i;
    const vocabulary = /security ?group|flavor|instanceState|InstanceRefresh|bare.?metal/i;
    expect([...filesWith(abbreviations), ...filesWith(vocabulary)]).toEqual([]);
  });
});
