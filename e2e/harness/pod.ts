// Stands in for the kubelet: starts Refloat as the chart's Deployment says, with its file system in a folder.
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { load } from "js-yaml";
import { onTestFinished } from "vitest";
import { listAt, textAt, textsAt, valueAt } from "@/lib/kube/fields";
import type { Config } from "@/server/cli/config/config-schema";
import type { ApiServer } from "./api-server";
import { writeKubeconfig } from "./kubeconfig";
import { startRefloat } from "./refloat";

/** The release's namespace and name are both `name`. Refloat stops when the test ends. */
export async function startPod(server: ApiServer, name: string) {
  const namespace = name;
  const root = await mkdtemp(join(server.folder, "pod-"));
  const get = (apiVersion: string, kind: string, name = "") =>
    server.get({ apiVersion, kind, metadata: { namespace, name } });
  const pod = valueAt(await get("apps/v1", "Deployment", name), "spec.template.spec");
  const [container] = listAt(pod, "containers");

  const files = new Map<string, string | Buffer>();
  for (const mount of listAt(container, "volumeMounts")) {
    const volume = listAt(pod, "volumes").find((volume) => textAt(volume, "name") === textAt(mount, "name"));
    const [path = "", subPath] = [textAt(mount, "mountPath"), textAt(mount, "subPath")];
    const [configMap, secret] = [textAt(volume, "configMap.name"), textAt(volume, "secret.secretName")];
    if (!configMap && !secret) continue;
    const data = valueAt(await get("v1", secret ? "Secret" : "ConfigMap", secret ?? configMap), "data");
    for (const [key, text] of Object.entries(data as Record<string, string>))
      files.set(key === subPath ? path : join(path, key), secret ? Buffer.from(text, "base64") : text);
  }

  const account = `/api/v1/namespaces/${namespace}/serviceaccounts/${textAt(pod, "serviceAccountName")}`;
  const token = textAt(await server.request("POST", `${account}/token`, { spec: {} }), "status.token");
  const kubeconfig = await writeKubeconfig(join(root, "account"), [{ ...server.context(), user: { token } }]);

  // Only hosts and absolute paths change, and the kubeconfig takes the place of the mounted token.
  const configPath = "/etc/refloat/refloat.yaml";
  const config = load(String(files.get(configPath))) as Config;
  const metrics = { ...config.metrics, host: "127.0.0.1" };
  const dataDir = join(root, config.dataDir ?? "");
  files.set(configPath, JSON.stringify({ ...config, host: "127.0.0.1", metrics, dataDir, kubeconfig }));
  for (const [path, content] of files) {
    await mkdir(join(root, dirname(path)), { recursive: true });
    await writeFile(join(root, path), content);
  }

  const [, ...flags] = textsAt(container, "args");
  const refloat = await startRefloat(
    flags.map((flag) => flag.replace("=/", `=${root}/`)),
    { port: config.port },
  );
  onTestFinished(async () => void (await refloat.stop()));
  const probe = async (kind: string) =>
    (await fetch(`http://127.0.0.1:${metrics.port}${textAt(container, `${kind}.httpGet.path`)}`)).status;
  return { ...refloat, probe };
}
