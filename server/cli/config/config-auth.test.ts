import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchConfig } from "@/e2e/harness/config-file";

const { load } = scratchConfig();

const binding = { role: "viewer", groups: ["staff"], managementClusters: ["*"], namespaces: ["*"] };
const oidc = { issuer: "https://id.example.com", clientId: "refloat" };
const withAuth = (changes) => ({
  publicUrl: "https://refloat.example.com",
  auth: { oidc, bindings: [binding], ...changes },
});

test.each([
  ["publicUrl: auth needs", { ...withAuth(), publicUrl: undefined }],
  ["publicUrl: needs auth", { ...withAuth(), auth: undefined }],
  ["publicUrl: expected an https URL", { ...withAuth(), publicUrl: "refloat.example.com" }],
  ["publicUrl: expected a URL without a query", { ...withAuth(), publicUrl: "https://example.com/?refloat" }],
  ["auth: expected either oidc or proxy", withAuth({ oidc: undefined })],
  ["auth.oidc.issuer: expected an https URL", withAuth({ oidc: { ...oidc, issuer: "http://id.example.com" } })],
  ["auth.oidc.clientSecret: a secret does not belong here", withAuth({ oidc: { ...oidc, clientSecret: "hunter2" } })],
  [
    "auth.proxy.trustedPeers[0]: this would let anyone",
    withAuth({ oidc: undefined, proxy: { trustedPeers: ["0.0.0.0/0"] } }),
  ],
  ["auth.bindings[0].namespaces: expected array", withAuth({ bindings: [{ ...binding, namespaces: null }] })],
  ["auth.bindings[0]: expected users or groups", withAuth({ bindings: [{ ...binding, groups: [] }] })],
  ["managementClusters[0].impersonate: needs auth", { managementClusters: [{ impersonate: true }] }],
])("%s", async (message, config) => {
  await expect(load(JSON.stringify(config))).rejects.toThrow(message);
});

test("the manual's first example is valid", async () => {
  const [, example] = /```yaml\n(.+?)```/s.exec(
    readFileSync(join(import.meta.dirname, "../../../docs/sso.md"), "utf8"),
  );
  expect((await load(example)).auth.oidc).toMatchObject({ userClaim: "email", sessionLifetime: 43_200_000 });
});
