import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { hasKubeconfig, loadConnections, type ContextChoice } from "./load-connections";

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "refloat-home-"));
});
afterEach(() => rmSync(home, { recursive: true }));

function write(name: string, content: string | Buffer): string {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const config = (name: string, server = `https://${name}.test`, user = "{}") => `
current-context: ${name}
clusters: [{name: ${name}, cluster: {server: "${server}"}}]
users: [{name: ${name}, user: ${user}}]
contexts: [{name: ${name}, context: {cluster: ${name}, user: ${name}}}]
`;

const hostWith = (env = {}) => ({ env, home, serviceAccountFolder: join(home, "account") });
const load = (choice: Partial<ContextChoice> = {}, env = {}) =>
  loadConnections({ contexts: [], allContexts: false, ...choice }, hostWith(env));
const servers = (...args: Parameters<typeof load>) => load(...args).map(({ name, server }) => `${name} ${server}`);
const headersOf = async (kubeconfig: string) =>
  (await load({ kubeconfig })[0]?.authenticate(new AbortController().signal))?.headers;

const POD = { KUBERNETES_SERVICE_HOST: "fd00::1", KUBERNETES_SERVICE_PORT: "443" };

it("prefers --kubeconfig, then KUBECONFIG, then ~/.kube/config, then the service account", () => {
  write("account/token", "t");
  expect(servers({}, POD)).toEqual(["in-cluster https://[fd00::1]"]);
  write(".kube/config", config("home"));
  expect(servers({}, { ...POD, KUBECONFIG: "" })).toEqual(["home https://home.test"]);
  const env = { ...POD, KUBECONFIG: write("listed", config("listed", "https://gateway.test/k8s/c-1/")) };
  expect(servers({}, env)).toEqual(["listed https://gateway.test/k8s/c-1"]);
  expect(servers({ kubeconfig: write("flag", config("flag", "flag.test:6443")) }, env)).toEqual([
    "flag https://flag.test:6443",
  ]);
});

it.each([
  ["UTF-16", Buffer.from(`\uFEFF${config("a")}`, "utf16le"), "a"],
  ["a trailing separator", `${config("a")}---\n`, "a"],
  ["a repeated key", `current-context: gone\n${config("a")}`, "a"],
  ["yes for true", config("a").replace("{server:", "{insecure-skip-tls-verify: yes, server:"), "a"],
  ["a context named like a date", config("2024-01-15"), "2024-01-15"],
])("reads what kubectl reads: %s", (_, content, name) => {
  expect(servers({ kubeconfig: write("config", content) })).toEqual([`${name} https://${name}.test`]);
});

it("sends a password, or the token of an OIDC auth-provider", async () => {
  const as = (user: string) => headersOf(write("config", config("a", undefined, user)));
  expect(await as("{username: me, password: pw}")).toEqual({ authorization: `Basic ${btoa("me:pw")}` });
  const token = `e30.${Buffer.from(JSON.stringify({ exp: 2 ** 32 })).toString("base64url")}.x`;
  expect(await as(`{auth-provider: {name: oidc, config: {id-token: ${token}}}}`)).toEqual({
    authorization: `Bearer ${token}`,
  });
});

it("merges files as kubectl does: the first wins, and missing or empty ones are passed over", () => {
  const files = [
    join(home, "missing"),
    write("empty", ""),
    write("a", config("a")),
    write("b", config("b")),
    write("a-again", config("a", "https://other.test")),
  ];
  const env = { KUBECONFIG: files.join(delimiter) };
  expect(servers({}, env)).toEqual(["a https://a.test"]);
  expect(servers({ contexts: ["b", "b"] }, env)).toEqual(["b https://b.test"]);
  expect(servers({ allContexts: true }, env)).toEqual(["a https://a.test", "b https://b.test"]);
});

it("finds a token file beside its kubeconfig, and sends no token over plain HTTP", async () => {
  write("deep/token", "secret\n");
  const user = "{token: stale, tokenFile: token}";
  expect(await headersOf(write("deep/config", config("a", undefined, user)))).toEqual({
    authorization: "Bearer secret",
  });
  expect(await headersOf(write("deep/plain", config("a", "http://a.test", user)))).toEqual({});
});

it("tells a broken set-up from none", () => {
  expect(hasKubeconfig(hostWith())).toBe(false);
  expect(hasKubeconfig(hostWith(POD))).toBe(false);
  expect(() => load()).toThrow(`no kubeconfig: ${home}/.kube/config does not exist`);

  const env = { KUBECONFIG: join(home, "missing") };
  expect(hasKubeconfig(hostWith(env))).toBe(true);
  expect(() => load({}, env)).toThrow(`kubeconfig ${home}/missing: no such file or directory`);

  write("account/token", "t");
  expect(hasKubeconfig(hostWith(POD))).toBe(true);
  write(".kube/config", "");
  expect(hasKubeconfig(hostWith())).toBe(true);
});

describe("names the file and the cause", () => {
  it.each([
    ["", "it has no contexts"],
    ["just words", "not a kubeconfig"],
    ["users:\n- token: hunter2\n   odd: 1", "not valid YAML at line 3: bad indentation of a mapping entry"],
    [
      config("a", undefined, "{token: [hunter2]}"),
      "users[0].user.token: Invalid input: expected string, received array",
    ],
    [
      config("a").replace("context: a", 'context: ""'),
      "it has no current-context. Choose one with --context, or use --all-contexts.",
    ],
    [config("a").replace("context: a", "context: b"), 'no context "b". It has: a'],
    [config("a").replace("cluster: a", "cluster: b"), 'context "a" names the cluster "b", which is not defined'],
    [config("a").replace("user: a", "user: b"), 'context "a" names the user "b", which is not defined'],
    [config("a", ""), 'cluster "a" has no valid server URL'],
  ])("%#", (content, message) => {
    const kubeconfig = write("config", content);
    expect(() => load({ kubeconfig })).toThrow(
      expect.objectContaining({ message: `kubeconfig ${kubeconfig}: ${message}` }),
    );
  });
});

it.each([
  ["https://api.corp.test", "", true],
  ["https://api.corp.test", "other.test, corp.test", false],
  ["https://api.corp.test", ".corp.test", false],
  ["https://api.notcorp.test", "corp.test", true],
  ["https://api.corp.test:6443", "corp.test:6443", false],
  ["https://api.corp.test", "corp.test:6443", true],
  ["https://10.96.0.1", "10.96.0.0/12", false],
  ["https://10.200.0.1", "10.96.0.0/12", true],
  ["https://[fd00::1]", "fd00::/8", false],
  ["https://127.0.0.1:6443", "", false],
  ["https://api.corp.test", "*", false],
])("for %s with NO_PROXY=%s, using HTTPS_PROXY is %s", (server, NO_PROXY, isUsed) => {
  const [connection] = load(
    { kubeconfig: write("config", config("a", server)) },
    { https_proxy: "proxy.test:3128", NO_PROXY },
  );
  expect(connection?.proxyUrl).toBe(isUsed ? "http://proxy.test:3128" : undefined);
});
