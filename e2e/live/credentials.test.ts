import { copyFile, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { mayRead, startApiServer, tokenOf, writeKubeconfig, type ApiServer } from "@/e2e/harness/api-server";
import { createAuthority } from "@/e2e/harness/certificates";
import { startForwardProxy } from "@/e2e/harness/forward-proxy";
import { eventually, observe, ObservedSource } from "@/e2e/harness/observed-source";
import { buildCluster } from "@/lib/demo/cluster";
import { valueAt } from "@/lib/kube/fields";
import { ApiClient } from "@/server/sources/live/client/api-client";
import { loadConnections } from "@/server/sources/live/load-connections";

type Fields = Record<string, unknown>;

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer("credentials");
  await server.installCrds("v1beta2");
  await server.load(buildCluster().objects);
  await server.grant("carol", [mayRead(["*"])]);
});
afterAll(() => server.stop());

function entry(user: Fields, cluster: Fields = {}) {
  const admin = server.context();
  return { name: admin.name, cluster: { ...admin.cluster, ...cluster }, user };
}

async function expectReads(seen: ObservedSource): Promise<void> {
  await seen.until({ state: "connected" });
  expect(seen.names("Cluster")).toEqual(["retail/edge-1"]);
}

async function clientFor(user: Fields): Promise<ApiClient> {
  const kubeconfig = await writeKubeconfig(join(server.folder, "client-kubeconfig"), [entry(user)]);
  const [connection] = loadConnections({ kubeconfig, contexts: [], allContexts: false });
  const client = new ApiClient(connection!, 30_000);
  onTestFinished(() => client.close());
  return client;
}

async function whoAmI(client: ApiClient): Promise<unknown> {
  const path = "/apis/authentication.k8s.io/v1/selfsubjectreviews";
  return valueAt(await client.json({ method: "POST", path, body: {}, deadline: 30_000 }), "status.userInfo");
}

const ADMIN = { token: tokenOf("admin") };
const base64Of = (path: string) => readFile(path, "base64");

describe("reads with", () => {
  it("a client certificate in files beside the kubeconfig", async () => {
    const { cert, key } = await server.clientCertificate("carol");
    const user = { "client-certificate": basename(cert), "client-key": basename(key) };
    await expectReads(await observe(server, entry(user, { "certificate-authority": basename(server.authority.cert) })));
  });

  it("a client certificate in the kubeconfig, and a TLS server name", async () => {
    const { cert, key } = await server.clientCertificate("carol");
    const user = { "client-certificate-data": await base64Of(cert), "client-key-data": await base64Of(key) };
    const cluster = {
      "certificate-authority": undefined,
      "certificate-authority-data": await base64Of(server.authority.cert),
      "tls-server-name": "api-server.test",
    };
    await expectReads(await observe(server, entry(user, cluster)));
  });

  it("insecure-skip-tls-verify", async () => {
    const cluster = { "certificate-authority": undefined, "insecure-skip-tls-verify": true };
    await expectReads(await observe(server, entry(ADMIN, cluster)));
  });

  it("a Pod's service account", async () => {
    const folder = await mkdtemp(join(server.folder, "pod-"));
    await writeFile(join(folder, "token"), tokenOf("admin"));
    await copyFile(server.authority.cert, join(folder, "ca.crt"));
    const env = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: new URL(server.url).port };
    const host = { env, home: folder, serviceAccountFolder: folder };
    const [connection] = loadConnections({ contexts: [], allContexts: false }, host);
    expect(connection?.name).toBe("in-cluster");
    await expectReads(new ObservedSource(connection!));
  });

  it("a proxy-url", async () => {
    const proxy = await startForwardProxy();
    onTestFinished(proxy.stop);
    await expectReads(await observe(server, entry(ADMIN, { "proxy-url": proxy.url })));
    expect([...proxy.targets]).toEqual([new URL(server.url).host]);
  });

  it("impersonation", async () => {
    const client = await clientFor({ ...ADMIN, as: "zoë", "as-groups": ["one", "two"] });
    expect(await whoAmI(client)).toEqual({ username: "zoë", groups: ["one", "two", "system:authenticated"] });
  });

  it("a token file, which it reads again after a 401", async () => {
    const tokenFile = join(server.folder, "token");
    await writeFile(tokenFile, "expired\n");
    const client = await clientFor({ tokenFile: "token" });
    await expect(whoAmI(client)).rejects.toMatchObject({ failure: "unauthorized", status: 401 });
    await writeFile(tokenFile, `${tokenOf("viewer")}\n`);
    expect(await whoAmI(client)).toMatchObject({ username: "viewer" });
  });
});

describe("an exec plugin", () => {
  /** Prints the given statuses, one a run, and then keeps to the last. */
  async function plugin(...statuses: Fields[]) {
    const folder = await mkdtemp(join(server.folder, "plugin-"));
    const log = join(folder, "runs");
    const script = `#!${process.execPath}
      const fs = require("node:fs");
      fs.appendFileSync(process.env.LOG, process.env.KUBERNETES_EXEC_INFO + "\\n");
      const run = fs.readFileSync(process.env.LOG, "utf8").trim().split("\\n").length;
      const statuses = JSON.parse(process.argv[2]);
      console.log(JSON.stringify({ kind: "ExecCredential", status: statuses[run - 1] ?? statuses.at(-1) }));`;
    await writeFile(join(folder, "plugin.cjs"), script, { mode: 0o700 });
    const exec = {
      apiVersion: "client.authentication.k8s.io/v1",
      command: `./${basename(folder)}/plugin.cjs`,
      args: [JSON.stringify(statuses)],
      env: [{ name: "LOG", value: log }],
      provideClusterInfo: true,
    };
    const runs = async () => (await readFile(log, "utf8")).trim().split("\n");
    return { user: { exec }, runs };
  }

  it("runs once for all kinds, and is told about the cluster", async () => {
    const { user, runs } = await plugin(ADMIN);
    await expectReads(await observe(server, entry(user)));
    const cluster = { server: server.url, "certificate-authority-data": await base64Of(server.authority.cert) };
    expect((await runs()).map((line): unknown => JSON.parse(line))).toMatchObject([
      { apiVersion: user.exec.apiVersion, kind: "ExecCredential", spec: { interactive: false, cluster } },
    ]);
  });

  it("runs once more when many requests meet a 401", async () => {
    const { user, runs } = await plugin({ token: "revoked" }, ADMIN);
    const client = await clientFor(user);
    const answers = await Promise.all(Array.from({ length: 10 }, () => whoAmI(client)));
    expect(answers).toMatchObject(Array(10).fill({ username: "admin" }));
    expect(await runs()).toHaveLength(2);
  });

  it("runs again when its credential expires, and may give a certificate", async () => {
    const { cert, key } = await server.clientCertificate("carol");
    const { user } = await plugin(
      { token: tokenOf("viewer"), expirationTimestamp: new Date().toISOString() },
      { clientCertificateData: await readFile(cert, "utf8"), clientKeyData: await readFile(key, "utf8") },
    );
    const client = await clientFor(user);
    expect(await whoAmI(client)).toMatchObject({ username: "viewer" });
    await eventually(async () => expect(await whoAmI(client)).toMatchObject({ username: "carol" }));
  });

  const shell = (script: string) => ({ command: "sh", args: ["-c", script] });

  it.each([
    [shell("echo hunter2; echo log in first >&2; exit 3"), "sh failed (3): log in first"],
    [shell("echo hunter2"), "sh printed no ExecCredential with a token or a certificate"],
    [shell("trap '' TERM; exec sleep 60"), "sh did not finish in time"],
    [{ command: "refloat-no-plugin", installHint: "Ask IT." }, "refloat-no-plugin was not found. Ask IT."],
  ])("that fails is named (%#)", async (exec, message) => {
    const seen = await observe(server, entry({ exec }), { timing: { credentialsDeadline: 3000 } });
    await seen.until({
      state: "lost",
      problem: { cause: "credentials", message: `the credentials plugin ${message}` },
    });
  });
});

describe("is lost, with the cause, for", () => {
  it.each([
    { name: "a wrong token", user: { token: "wrong" }, cause: "unauthorized" },
    { name: "no credentials", user: {}, cause: "unauthorized" },
    { name: "a missing token file", user: { tokenFile: "absent" }, cause: "credentials" },
    { name: "a missing certificate", user: { "client-certificate": "absent" }, cause: "credentials" },
    { name: "a damaged key", user: { "client-certificate-data": "eA==", "client-key-data": "eA==" }, cause: "tls" },
    { name: "another server's name", user: ADMIN, cluster: { "tls-server-name": "other.test" }, cause: "tls" },
  ])("$name", async ({ user, cluster, cause }) => {
    const seen = await (await observe(server, entry(user, cluster))).until({ state: "lost", problem: { cause } });
    expect(seen.syncStatus.problem?.lastReadAt).toBeUndefined();
  });

  it("a server that another authority signed", async () => {
    const { cert } = await createAuthority(server.folder, "stranger");
    const seen = await observe(server, entry(ADMIN, { "certificate-authority": cert }));
    await seen.until({ state: "lost", problem: { cause: "tls" } });
  });
});
