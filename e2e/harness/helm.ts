import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { loadAll } from "js-yaml";
import type { KubeObject } from "@/lib/kube/object";
import { install, PLATFORM, type Software } from "./install";

const HELM: Software = {
  name: "helm-4.2",
  condaPackages: ["kubernetes-helm=4.2.0"],
  release: { url: `https://get.helm.sh/helm-v4.2.0-${PLATFORM}.tar.gz`, depth: 1 },
};

export const DEPLOY = join(import.meta.dirname, "../../deploy");
export const CHART = join(DEPLOY, "helm/refloat");

/** It sees no kubeconfig but one that `args` name. Rejects with what it printed. */
export async function helm(args: string[], values?: object): Promise<{ stdout: string; stderr: string }> {
  const program = join(await install(HELM), "helm");
  const env = { ...process.env, KUBECONFIG: "/dev/null" };
  const running = promisify(execFile)(program, values ? [...args, "--values=-"] : args, { env });
  running.child.stdin?.end(values && JSON.stringify(values));
  return running;
}

export const IMAGE = { repository: "registry.example.com/refloat" };

export async function renderChart(values: object): Promise<KubeObject[]> {
  const { stdout } = await helm(["template", "refloat", CHART, "--namespace=refloat"], { image: IMAGE, ...values });
  return loadAll(stdout).filter(Boolean) as KubeObject[];
}
