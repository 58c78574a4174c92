// client-node runs a plugin with no timeout and no KUBERNETES_EXEC_INFO, which many plugins need.
import { execFile, type ExecFileException } from "node:child_process";
import { textAt, timeAt } from "@/lib/kube/fields";
import type { ClusterEntry, ExecEntry } from "./schema";

export interface PluginCredential {
  token?: string;
  cert?: string;
  key?: string;
  expiresAt?: number;
}

function execInfo(exec: ExecEntry, cluster: ClusterEntry): string {
  const { extensions, ...details } = cluster;
  const config = extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension;
  return JSON.stringify({
    apiVersion: exec.apiVersion ?? "client.authentication.k8s.io/v1",
    kind: "ExecCredential",
    spec: { interactive: false, cluster: exec.provideClusterInfo ? { ...details, config } : undefined },
  });
}

// Neither the arguments nor the output are quoted: either may hold a credential.
function explain(error: ExecFileException, stderr: string, { installHint }: ExecEntry): string {
  if (error.code === "ENOENT") return `was not found${installHint ? `. ${installHint.trim()}` : ""}`;
  const what = error.name === "AbortError" ? "did not finish in time" : `failed (${error.signal ?? error.code})`;
  return stderr.trim() ? `${what}: ${stderr.trim().slice(-500)}` : what;
}

function readCredential(stdout: string): PluginCredential | undefined {
  try {
    const reply: unknown = JSON.parse(stdout);
    const token = textAt(reply, "status.token");
    const cert = textAt(reply, "status.clientCertificateData");
    const key = textAt(reply, "status.clientKeyData");
    return token || (cert && key)
      ? { token, cert, key, expiresAt: timeAt(reply, "status.expirationTimestamp") }
      : undefined;
  } catch {
    return undefined;
  }
}

export function runExecPlugin(exec: ExecEntry, cluster: ClusterEntry, signal: AbortSignal): Promise<PluginCredential> {
  const env = {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: execInfo(exec, cluster),
  };
  return new Promise((resolve, reject) => {
    const child = execFile(exec.command, exec.args ?? [], { env, signal }, (error, stdout, stderr) => {
      // An abort sends SIGTERM, which a plugin may ignore.
      if (signal.aborted) child.kill("SIGKILL");
      const credential = error ? undefined : readCredential(stdout);
      if (credential) return resolve(credential);
      const reason = error ? explain(error, stderr, exec) : "printed no ExecCredential with a token or a certificate";
      reject(new Error(`the credentials plugin ${exec.command} ${reason}`));
    });
    child.stdin?.end();
  });
}
