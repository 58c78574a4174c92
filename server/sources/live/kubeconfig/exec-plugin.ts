// client-node runs a plugin with no timeout and no KUBERNETES_EXEC_INFO, which many plugins need.
import { tryParseJson } from "@/lib/api/json";
import { textAt, timeAt } from "@/lib/kube/fields";
import { runInGroup, type Output } from "./process-group";
import type { ClusterEntry, ExecEntry } from "./read-files";

interface PluginCredential {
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
function explain({ failure, stderr }: Output, { installHint }: ExecEntry): string {
  if (failure === "ENOENT") return `was not found${installHint ? `. ${installHint.trim()}` : ""}`;
  const what = failure === "aborted" ? "did not finish in time" : `failed (${failure})`;
  return stderr.trim() ? `${what}: ${stderr.trim().slice(-500)}` : what;
}

function readCredential(stdout: string): PluginCredential | undefined {
  const reply = tryParseJson(stdout);
  const token = textAt(reply, "status.token");
  const cert = textAt(reply, "status.clientCertificateData");
  const key = textAt(reply, "status.clientKeyData");
  return token || (cert && key)
    ? { token, cert, key, expiresAt: timeAt(reply, "status.expirationTimestamp") }
    : undefined;
}

export async function runExecPlugin(
  exec: ExecEntry,
  cluster: ClusterEntry,
  signal: AbortSignal,
): Promise<PluginCredential> {
  const env = {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
    KUBERNETES_EXEC_INFO: execInfo(exec, cluster),
  };
  const output = await runInGroup(exec.command, exec.args ?? [], env, signal);
  const credential = output.failure ? undefined : readCredential(output.stdout);
  if (credential) return credential;
  const reason = output.failure ? explain(output, exec) : "printed no ExecCredential with a token or a certificate";
  throw new Error(`the credentials plugin ${exec.command} ${reason}`);
}
