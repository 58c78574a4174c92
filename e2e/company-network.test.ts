// Behind a forward proxy, with servers that an intermediate authority of the company's has signed.
import { existsSync, watch } from "node:fs";
import { chmod, mkdir, mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeJwt } from "jose";
import { load } from "js-yaml";
import { pino } from "pino";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { listen } from "@/server/api/http/listen";
import { jwtVerifier } from "@/server/auth/jwt";
import { IdentityProvider } from "@/server/auth/oidc/provider";
import { askServer } from "@/server/cli/ask-server";
import { openReceivers } from "@/server/features/alerts/receiver";
import { ApiClient } from "@/server/sources/live/client/api-client";
import { loadConnections } from "@/server/sources/live/load-connections";
import { createAuthority, issueServiceCertificate } from "./harness/certificates";
import { runCli, startCli } from "./harness/cli";
import { startForwardProxy } from "./harness/forward-proxy";
import { CLIENT, startIdentityProvider } from "./harness/identity-provider";

const HOST = "inside.test";

// The system's authorities are read once, which an earlier test file may have done before SSL_CERT_FILE was set.
vi.hoisted(() => vi.resetModules());

let folder, root, intermediate, tls, proxy, provider, echo, echoUrl;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "refloat-network-"));
  root = await createAuthority(folder, "root");
  intermediate = await createAuthority(folder, "intermediate", root);
  const { cert, key } = await issueServiceCertificate(folder, intermediate, HOST);
  const chain = Buffer.concat([await readFile(cert), await readFile(intermediate.cert)]);
  tls = { host: HOST, cert: chain, key: await readFile(key) };
  proxy = await startForwardProxy();
  provider = await startIdentityProvider("https://refloat.test/auth/callback", { ana: {}, ben: {} }, tls);
  echo = createServer(tls, ({ headers }, response) =>
    response.setHeader("content-type", "application/json").end(JSON.stringify(headers)),
  );
  echoUrl = `https://${HOST}:${await listen(echo, "127.0.0.1", 0)}`;
  for (const [name, value] of Object.entries({ HTTPS_PROXY: proxy.url, NO_PROXY: "", no_proxy: "" }))
    vi.stubEnv(name, value);
  vi.stubEnv("SSL_CERT_FILE", root.cert);
});
afterAll(async () => {
  vi.unstubAllEnvs();
  echo.close().closeAllConnections();
  await Promise.all([proxy.stop(), provider.stop(), rm(folder, { recursive: true })]);
});

let count = 0;
async function kubeconfigOf(cluster, user = {}) {
  const path = join(folder, `kubeconfig-${count++}`);
  const contexts = [{ name: "a", context: { cluster: "a", user: "a", namespace: "yes" } }];
  const [clusters, users] = [[{ name: "a", cluster: { server: echoUrl, ...cluster } }], [{ name: "a", user }]];
  await writeFile(path, JSON.stringify({ "current-context": "a", contexts, clusters, users }), { mode: 0o600 });
  return path;
}

/** The headers that the server gets. */
function askWith(kubeconfig, credentialsDeadline = 30_000) {
  const client = new ApiClient(
    loadConnections({ kubeconfig, contexts: [], allContexts: false })[0],
    credentialsDeadline,
  );
  onTestFinished(() => client.close());
  return client.json({ path: "/", deadline: 30_000 });
}

describe("a kubeconfig's authority", () => {
  test("may be the root, an intermediate, or left to SSL_CERT_FILE", async () => {
    for (const authority of [root.cert, intermediate.cert, undefined])
      expect(await askWith(await kubeconfigOf({ "certificate-authority": authority }))).toHaveProperty("host");
  });

  test("is the only one that counts, even against a sibling under the same root", async () => {
    const sibling = await createAuthority(folder, "sibling", root);
    const kubeconfig = await kubeconfigOf({ "certificate-authority": sibling.cert });
    await expect(askWith(kubeconfig)).rejects.toMatchObject({ failure: "tls" });
  });
});

test("sign-in, a JWT's keys, --server and alerts go through the proxy, and trust SSL_CERT_FILE", async () => {
  proxy.targets.clear();
  const signIn = new IdentityProvider({ issuer: provider.issuer, clientId: CLIENT.id }, CLIENT.secret, "");
  const grant = await signIn.refresh(await provider.grant("ana"), "ana");
  expect(await grant.readClaims()).toMatchObject({ email: "ana@example.com" });

  const right = { role: "viewer", managementClusters: ["*"], namespaces: ["*"] };
  const binding = { name: "ci", issuer: provider.issuer, audience: CLIENT.id, subjects: ["ana"], claims: {}, ...right };
  const verify = await jwtVerifier([binding], pino({ level: "silent" }));
  expect(await verify(provider.issued.find((token) => token.includes(".")))).toMatchObject({ name: "ana (JWT ci)" });

  expect(await askServer(echoUrl, { REFLOAT_TOKEN: "t" })("/", {})).toMatchObject({ authorization: "Bearer t" });
  const [receiver] = await openReceivers({ receivers: [{ type: "webhook", url: echoUrl }] });
  expect(await receiver.send({})).toBeUndefined();
  expect([...proxy.targets]).toEqual([provider.issuer, echoUrl].map((url) => new URL(url).host));
});

test("SSL_CERT_DIR and NODE_EXTRA_CA_CERTS name authorities too, and without any the server is refused", async () => {
  const [config, certs] = [join(folder, "refloat.yaml"), join(folder, "certs")];
  await writeFile(config, JSON.stringify({ alerts: { receivers: [{ type: "webhook", url: echoUrl }] } }));
  await mkdir(certs);
  await writeFile(join(certs, "company.pem"), await readFile(root.cert));
  const tryWith = async (env) =>
    (await runCli(["test-alerts", "--config", config, "--for", "1ms"], { env: { SSL_CERT_FILE: "", ...env } })).stdout;
  expect(await tryWith({ SSL_CERT_DIR: certs })).toContain("webhook: resolved");
  expect(await tryWith({ NODE_EXTRA_CA_CERTS: root.cert })).toContain("webhook: resolved");
  expect(await tryWith({})).toContain("UNABLE_TO_GET_ISSUER_CERT_LOCALLY");
});

describe("an oidc auth provider whose token has expired", () => {
  const expired = `e30.${Buffer.from('{"exp":1}').toString("base64url")}.x`;
  async function signedIn(account, issuer = provider.issuer) {
    const config = {
      ...{ "idp-issuer-url": issuer, "idp-certificate-authority": intermediate.cert },
      ...{ "client-id": CLIENT.id, "client-secret": CLIENT.secret },
      ...{ "id-token": expired, "refresh-token": await provider.grant(account) },
    };
    return kubeconfigOf({}, { "auth-provider": { name: "oidc", config } });
  }
  const read = async (kubeconfig) => load(await readFile(kubeconfig, "utf8"));
  const configOf = (document) => document.users[0].user["auth-provider"].config;

  test("is refreshed once for all who share it, and leaves a refresh token that works", async () => {
    const kubeconfig = await signedIn("ana");
    for (let round = 0; round < 2; round++) {
      const before = await read(kubeconfig);
      provider.issued.length = 0;
      const answers = await Promise.all([1, 2, 3].map(() => askWith(kubeconfig)));
      const [idToken, , refreshToken, ...more] = provider.issued;
      expect([decodeJwt(idToken).sub, more]).toEqual(["ana", []]);
      expect(answers).toMatchObject(Array(3).fill({ authorization: `Bearer ${idToken}` }));

      Object.assign(configOf(before), { "id-token": idToken, "refresh-token": refreshToken });
      expect(await read(kubeconfig)).toEqual(before);
      await writeFile(kubeconfig, (await readFile(kubeconfig, "utf8")).replace(idToken, expired));
    }
    expect([(await stat(kubeconfig)).mode & 0o777, existsSync(`${kubeconfig}.lock`)]).toEqual([0o600, false]);
  });

  async function expectUntouched(kubeconfig, why, deadline?) {
    const before = await readFile(kubeconfig, "utf8");
    provider.issued.length = 0;
    const message = expect.stringMatching(`^the id-token of the user "a" has expired, and was not refreshed: .*${why}`);
    await expect(askWith(kubeconfig, deadline)).rejects.toMatchObject({ failure: "credentials", message });
    expect([await readFile(kubeconfig, "utf8"), provider.issued]).toEqual([before, []]);
  }

  test("says so if the provider refuses", async () => {
    const kubeconfig = await signedIn("ben");
    delete provider.accounts.ben;
    await expectUntouched(kubeconfig, "the provider answered invalid_grant");
  });

  test("spends no refresh token while kubectl holds the lock", async () => {
    const kubeconfig = await signedIn("ana");
    await writeFile(`${kubeconfig}.lock`, "");
    await expectUntouched(kubeconfig, "lock is in the way", 300);
  });

  test("leaves no lock to stop kubectl when Ctrl-C ends a refresh", async () => {
    // It answers the discovery, and never the refresh.
    const stalling = createServer(tls, ({ method, headers }, response) => {
      if (method === "GET") response.end(JSON.stringify({ token_endpoint: `https://${headers.host}/token` }));
    });
    onTestFinished(() => stalling.close().closeAllConnections());
    const kubeconfig = await signedIn("ana", `https://${HOST}:${await listen(stalling, "127.0.0.1", 0)}`);
    const { child, result } = startCli(["check", "--kubeconfig", kubeconfig]);
    // The instant at which the lock appears is the hardest one.
    const watcher = watch(folder, (_, name) => name?.endsWith(".lock") && !child.killed && child.kill("SIGINT"));
    await result.finally(() => watcher.close());
    expect([child.signalCode, existsSync(`${kubeconfig}.lock`)]).toEqual(["SIGINT", false]);
  });

  // Root may write any file.
  test.skipIf(process.getuid?.() === 0)("spends no refresh token if the file is read-only", async () => {
    const kubeconfig = await signedIn("ana");
    await chmod(kubeconfig, 0o400);
    await expectUntouched(kubeconfig, "a new refresh token could not be stored");
  });
});
