// Two API servers, set up as docs/install.md and docs/automation.md say: each side trusts the other's short-lived tokens.
import { createPrivateKey } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { decodeJwt, decodeProtectedHeader, SignJWT } from "jose";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { startApiServer, writeKubeconfig } from "../harness/api-server";
import { runCli } from "../harness/cli";
import { renderChart } from "../harness/helm";
import { eventually, observe } from "../harness/observed-source";
import { startSso } from "../harness/sso";

const ISSUER = "https://localhost";
const SUBJECT = "system:serviceaccount:refloat:refloat";

let home, remote;
beforeAll(async () => {
  [home, remote] = await Promise.all([startApiServer("home"), startApiServer("remote")]);
  const config = join(remote.folder, "authentication.json");
  const issuer = {
    url: ISSUER,
    discoveryURL: `${home.url}/.well-known/openid-configuration`,
    certificateAuthority: await readFile(home.authority.cert, "utf8"),
    audiences: ["eu-west"],
  };
  const jwt = [{ issuer, claimMappings: { username: { claim: "sub", prefix: "home:" } } }];
  await writeFile(
    config,
    JSON.stringify({ apiVersion: "apiserver.config.k8s.io/v1", kind: "AuthenticationConfiguration", jwt }),
  );
  await home.restart({ "service-account-jwks-uri": `${home.url}/openid/v1/jwks` });
  await home.grant("system:anonymous", [
    { nonResourceURLs: ["/.well-known/openid-configuration", "/openid/v1/jwks"], verbs: ["get"] },
  ]);
  await home.load(await renderChart({ tokenAudiences: ["eu-west"] }));
  await remote.restart({ "authentication-config": config, "service-account-issuer": "https://127.0.0.1" });
  await remote.installCrds("v1beta2");
  await remote.load([
    ...buildCluster().objects,
    ...(await renderChart({ remote: true, remoteUser: `home:${SUBJECT}` })),
  ]);
});
afterAll(() => Promise.all([home.stop(), remote.stop()]));

/** As the kubelet asks for the token that it projects into the Pod. */
async function tokenFor(audience) {
  const path = "/api/v1/namespaces/refloat/serviceaccounts/refloat/token";
  return (await home.request("POST", path, { spec: { audiences: [audience], expirationSeconds: 600 } })).status.token;
}

/** Kubernetes issues no token for less than ten minutes, so this signs one again with its key. */
async function expiringIn(seconds, token) {
  const signer = new SignJWT(decodeJwt(token)).setProtectedHeader(decodeProtectedHeader(token));
  return signer.setExpirationTime(`${seconds}s`).sign(createPrivateKey(await readFile(home.serving.key)));
}

const entry = (user) => ({ ...remote.context(), user });

test("a projected token reads a remote management cluster, also after it has expired and been replaced", async () => {
  const { spec } = await home.get({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { namespace: "refloat", name: "refloat" },
  });
  const { projected } = spec.template.spec.volumes.find(({ name }) => name === "tokens");
  const token = await tokenFor(projected.sources[0].serviceAccountToken.audience);
  expect(await remote.list("v1", "Secret")).not.toContainEqual(
    expect.objectContaining({ type: "kubernetes.io/service-account-token" }),
  );

  const tokenFile = join(remote.folder, "projected");
  await writeFile(tokenFile, await expiringIn(3, token));
  const seen = await observe(remote, entry({ tokenFile }));
  await seen.until({ state: "connected" });
  await seen.until({ state: "lost", problem: { cause: "unauthorized" } });
  await writeFile(tokenFile, token);
  await remote.load(buildCluster({ name: "edge-2" }).objects);
  await eventually(() => expect(seen.names("Cluster")).toEqual(["retail/edge-1", "retail/edge-2"]));
  await seen.until({ state: "connected" });

  await writeFile(tokenFile, await tokenFor("us-east"));
  await (await observe(remote, entry({ tokenFile }))).until({ state: "lost", problem: { cause: "unauthorized" } });
});

test("an exec plugin is found on PATH, as one that was added to the image is", async () => {
  const credential = JSON.stringify({ kind: "ExecCredential", status: { token: await tokenFor("eu-west") } });
  await writeFile(join(remote.folder, "cloud-auth"), `#!/bin/sh\necho '${credential}'\n`, { mode: 0o700 });
  const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "cloud-auth", interactiveMode: "Never" };
  const kubeconfig = await writeKubeconfig(join(remote.folder, "with-plugin"), [entry({ exec })]);
  const env = { PATH: remote.folder + delimiter + process.env.PATH };
  const { stdout } = await runCli(["check", "--kubeconfig", kubeconfig, "--output", "json"], { env });
  expect(JSON.parse(stdout).sources).toMatchObject([{ syncStatus: "connected" }]);
});

test("Refloat takes a service account's token, by the keys that its API server publishes", async () => {
  const [jwksFile, tokenFile] = ["jwks.json", "token"].map((name) => join(home.folder, name));
  await writeFile(jwksFile, JSON.stringify(await home.request("GET", "/openid/v1/jwks")));
  const right = { role: "viewer", managementClusters: ["*"], namespaces: ["payments"] };
  const sso = await startSso({
    auth: { jwt: [{ name: "home", issuer: ISSUER, audience: "refloat", subjects: [SUBJECT], jwksFile, ...right }] },
  });
  onTestFinished(sso.stop);
  const check = async (audience) => {
    await writeFile(tokenFile, await tokenFor(audience));
    return runCli(["check", "--server", sso.url, "--cluster", "payments/harbor"], {
      env: { REFLOAT_TOKEN_FILE: tokenFile },
    });
  };
  expect(await check("refloat")).toMatchObject({ status: 0, stdout: expect.stringContaining("1 healthy") });
  expect(await check("eu-west")).toMatchObject({ status: 2, stderr: expect.stringContaining("issuer and audience") });
});
