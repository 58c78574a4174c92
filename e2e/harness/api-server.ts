// A real etcd and kube-apiserver on loopback, for vitest and Playwright alike. No controllers run.
import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crdsFor } from "@/lib/demo/crds";
import type { Generation } from "@/lib/demo/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { AdminClient } from "./admin-client";
import { findBinaries, type Binaries } from "./binaries";
import { createAuthority, issueClientCertificate, issueServerCertificate, type KeyPair } from "./certificates";
import { testCrds } from "./crd-sets";
import { freePorts, startDaemon, type Daemon } from "./daemon";
import { writeKubeconfig, type ContextEntry } from "./kubeconfig";
import { loadObjects } from "./load";
import { grantRules, type PolicyRule } from "./rbac";
import { retry } from "./retry";

export { writeKubeconfig } from "./kubeconfig";
export { mayRead } from "./rbac";

/** Only `admin` has any rights until `grant` gives some. */
export const USERS = ["admin", "viewer", "operator", "tenant", "guest"] as const;
export type User = (typeof USERS)[number];

export const tokenOf = (user: User): string => `${user}-token`;

interface Setup {
  name: string;
  folder: string;
  binaries: Binaries;
  port: number;
  etcd: Daemon;
  etcdUrl: string;
  authority: KeyPair;
  serving: KeyPair;
}

export class ApiServer extends AdminClient {
  readonly name: string;
  /** Scratch space, removed by `stop`. */
  readonly folder: string;
  /** The path of an admin's kubeconfig, whose one context has the server's name. */
  readonly kubeconfig: string;
  /** The path of a real kubectl. */
  readonly kubectl: string;
  /** Signs the serving certificate and client certificates. */
  readonly authority: KeyPair;
  readonly serving: KeyPair;
  private process: Daemon | undefined;

  constructor(private readonly setup: Setup) {
    super(`https://127.0.0.1:${setup.port}`, readFileSync(setup.authority.cert), tokenOf("admin"));
    this.name = setup.name;
    this.folder = setup.folder;
    this.kubeconfig = join(setup.folder, "kubeconfig");
    this.kubectl = setup.binaries.kubectl;
    this.authority = setup.authority;
    this.serving = setup.serving;
  }

  /** This server's entry for `writeKubeconfig`. */
  context(user: User = "admin"): ContextEntry {
    const cluster = { server: this.url, "certificate-authority": this.authority.cert };
    return { name: this.name, cluster, user: { token: tokenOf(user) } };
  }

  async installCrds(generation: Generation): Promise<void> {
    await this.load(crdsFor(generation));
  }

  /** For a test whose result depends on real schemas. Installing them takes the API server about 10 s of CPU time. */
  async installUpstreamCrds(generation: Generation): Promise<void> {
    await this.load(await testCrds(generation));
  }

  /** Creates namespaces, keeps status, re-points owner UIDs, and deletes what has a deletionTimestamp. */
  load(objects: readonly KubeObject[]): Promise<void> {
    return loadObjects(this, objects);
  }

  /** Gives a user rights, everywhere or in one namespace. The result takes them away again. */
  grant(user: string, rules: PolicyRule[], namespace?: string): Promise<() => Promise<void>> {
    return grantRules(this, user, rules, namespace);
  }

  clientCertificate(user: string): Promise<KeyPair> {
    return issueClientCertificate(this.folder, this.authority, user);
  }

  /** Ends kube-apiserver with SIGKILL. etcd and its data stay. */
  async kill(): Promise<void> {
    await this.process?.kill();
    this.closeSockets();
  }

  /** Starts kube-apiserver on the same port, killing it first if it runs, and waits until it is ready. */
  async restart(overrides: Record<string, string> = {}): Promise<void> {
    await this.kill();
    const flags = this.flags(overrides);
    // Collecting garbage less often saves a quarter of its CPU time.
    const env = { ...process.env, GOGC: "400" };
    const started = startDaemon(this.setup.binaries["kube-apiserver"], flags, join(this.folder, "server.log"), { env });
    this.process = started;
    await retry(
      () => this.request("GET", "/readyz"),
      () => [this.setup.etcd, started].forEach((daemon) => daemon.assertRunning()),
    );
  }

  async stop(): Promise<void> {
    await Promise.all([this.kill(), this.setup.etcd.kill()]);
    await rm(this.folder, { recursive: true, force: true });
  }

  private flags(overrides: Record<string, string>): string[] {
    return Object.entries({
      "etcd-servers": this.setup.etcdUrl,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": this.setup.port,
      "endpoint-reconciler-type": "none",
      // So that a webhook's Service is dialled on loopback and nowhere else.
      "service-cluster-ip-range": "127.77.0.0/16",
      "tls-cert-file": this.serving.cert,
      "tls-private-key-file": this.serving.key,
      "client-ca-file": this.authority.cert,
      "token-auth-file": join(this.folder, "tokens.csv"),
      "authorization-mode": "RBAC",
      "service-account-issuer": "https://localhost",
      "service-account-key-file": this.serving.key,
      "service-account-signing-key-file": this.serving.key,
      "disable-admission-plugins": "ServiceAccount",
      ...overrides,
    }).map(([flag, value]) => `--${flag}=${value}`);
  }
}

/** With `keepIn`, its objects are stored in that folder and outlive it. */
export async function startApiServer(name: string, keepIn?: string): Promise<ApiServer> {
  const binaries = await findBinaries();
  const folder = await mkdtemp(join(tmpdir(), "refloat-api-server-"));
  const authority = await createAuthority(folder, "authority");
  const serving = await issueServerCertificate(folder, authority);
  const tokens = USERS.map((user) => `${tokenOf(user)},${user},${user}${user === "admin" ? ",system:masters" : ""}\n`);
  await writeFile(join(folder, "tokens.csv"), tokens.join(""));

  const [port = 0, clientPort, peerPort] = await freePorts(3);
  const etcdUrl = `http://127.0.0.1:${clientPort}`;
  const etcdFlags = [
    `--data-dir=${keepIn ?? join(folder, "etcd")}`,
    `--listen-client-urls=${etcdUrl}`,
    `--advertise-client-urls=${etcdUrl}`,
    `--listen-peer-urls=http://127.0.0.1:${peerPort}`,
    "--unsafe-no-fsync",
  ];
  const etcd = startDaemon(binaries.etcd, etcdFlags, join(folder, "etcd.log"));

  const server = new ApiServer({ name, folder, binaries, port, etcd, etcdUrl, authority, serving });
  try {
    await writeKubeconfig(server.kubeconfig, [server.context()]);
    await server.restart();
    return server;
  } catch (error) {
    await server.stop();
    throw error;
  }
}
