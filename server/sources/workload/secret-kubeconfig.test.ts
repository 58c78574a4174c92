// Nothing here connects anywhere: a connection holds no socket, and the resolver is a stand-in.
import { expect, test } from "vitest";
import { guardLookup, isRefusedAddress } from "./address";
import { connectionFromSecret } from "./secret-kubeconfig";

const ENDPOINT = { host: "127.0.0.1", port: 6443 };

const kubeconfig = (cluster = {}, user = {}) =>
  JSON.stringify({
    "current-context": "a",
    clusters: [{ name: "a", cluster: { server: "https://127.0.0.1:6443", ...cluster } }],
    users: [{ name: "a", user: { token: "s3cret", ...user } }],
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
  });

const connect = (text, endpoint = ENDPOINT) => connectionFromSecret(text, endpoint, {});

test.each([
  ["https://127.0.0.1:6443/", ENDPOINT],
  ["https://[::1]:6443", { host: "::1", port: 6443 }],
  ["https://LOCALHOST", { host: "https://localhost", port: 443 }],
])("accepts the server %s as the Cluster's endpoint", (server, endpoint) => {
  expect(connect(kubeconfig({ server }), endpoint).server).toBe(new URL(server).origin);
});

test.each([
  [{}, { exec: { command: "true" } }, "it sets exec"],
  [{}, { "auth-provider": { name: "oidc" } }, "it sets auth-provider"],
  [{}, { tokenFile: "token" }, "it sets tokenFile"],
  [{}, { "client-certificate": "a", "client-key": "b" }, "it sets client-certificate and client-key"],
  [{}, { as: "someone" }, "it sets as"],
  [{ "certificate-authority": "ca.crt" }, {}, "it sets certificate-authority"],
  [{ "proxy-url": "http://127.0.0.1:1" }, {}, "it sets proxy-url"],
  [{ "insecure-skip-tls-verify": true }, {}, "it sets insecure-skip-tls-verify"],
  [{ server: "http://127.0.0.1:6443" }, {}, "not an https URL"],
  ...[
    "https://127.0.0.2:6443",
    "https://127.0.0.1:6444",
    "https://127.0.0.1:6443/a",
    "https://127.0.0.1:6443?a",
    "https://a@127.0.0.1:6443",
  ].map((server) => [{ server }, {}, "not the Cluster's controlPlaneEndpoint"]),
])("refuses %j with %j", (cluster, user, reason) => {
  expect(() => connect(kubeconfig(cluster, user))).toThrow(reason);
});

test("never quotes the Secret", () => {
  expect(() => connect("token: *s3cret")).toThrow(/^it is not a kubeconfig$/);
  expect(() => connect("")).toThrow("its context lacks a cluster or a user");
});

test("the address check refuses link-local and metadata addresses, however they are spelt", () => {
  const refused = [
    "169.254.0.1",
    "2851995649",
    "0xa9.0xfe.0.1",
    "[fe80::1]",
    "::ffff:169.254.0.1",
    "64:ff9b::a9fe:1",
    "0.0.0.0",
    "::",
    "fd00:ec2:0::254",
  ];
  expect(refused.filter((host) => !isRefusedAddress(host))).toEqual([]);
  expect(["10.0.0.1", "127.0.0.1", "[2001:db8::1]", "api.example.com"].filter(isRefusedAddress)).toEqual([]);
});

test("a name is refused if any of its addresses is", () => {
  function errorFor(found) {
    let result;
    guardLookup((_host, _options, answer) => answer(null, found, 4))("api.test", {}, (error) => (result = error));
    return result?.message;
  }
  expect(errorFor("10.0.0.1")).toBeUndefined();
  expect(errorFor([{ address: "10.0.0.1" }, { address: "169.254.0.1" }])).toBe(
    "api.test resolves to a link-local or reserved address",
  );
});

test.each(["a: &x [1]\nb: *x", "a: &x\n  b: 1\nc: *x", "a: [&x text, *x]", "&x a: 1\nb: *x", "- &x\n  - 1\n- *x"])(
  "refuses the YAML anchor in %j, by which a small Secret could fill the memory",
  (text) => expect(() => connect(text)).toThrow("it has a YAML anchor"),
);
