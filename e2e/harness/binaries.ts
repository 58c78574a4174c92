// Finds etcd, kube-apiserver and kubectl, installing them if need be.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { install, PLATFORM, type Software } from "./install";

const PROGRAMS = ["etcd", "kube-apiserver", "kubectl"] as const;
const ENVTEST = "envtest-v1.34.1";

const KUBERNETES: Software = {
  name: "kubernetes-1.34",
  condaPackages: ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"],
  release: {
    url: `https://github.com/kubernetes-sigs/controller-tools/releases/download/${ENVTEST}/${ENVTEST}-${PLATFORM}.tar.gz`,
    depth: 2,
  },
};

export type Binaries = Record<(typeof PROGRAMS)[number], string>;

function explain(cause: unknown): never {
  throw new Error(`Could not install ${PROGRAMS.join(", ")}. Set KUBEBUILDER_ASSETS to a folder that has them.`, {
    cause,
  });
}

async function locate(): Promise<Binaries> {
  const folder = process.env.KUBEBUILDER_ASSETS || (await install(KUBERNETES).catch(explain));
  const missing = PROGRAMS.filter((program) => !existsSync(join(folder, program)));
  if (missing.length > 0) throw new Error(`${folder} lacks ${missing.join(", ")}`);
  return Object.fromEntries(PROGRAMS.map((program) => [program, join(folder, program)])) as Binaries;
}

let located: Promise<Binaries> | undefined;

export const findBinaries = (): Promise<Binaries> => (located ??= locate());

/** envtest's release leaves out kube-controller-manager. */
const SERVERS: Software = {
  name: "kubernetes-server-1.34",
  condaPackages: ["kubernetes-server=1.34.3"],
  release: { url: `https://dl.k8s.io/v1.34.3/kubernetes-server-${PLATFORM}.tar.gz`, depth: 3 },
};

export async function findControllerManager(): Promise<string> {
  const program = "kube-controller-manager";
  const beside = join(dirname((await findBinaries())["kube-apiserver"]), program);
  return existsSync(beside) ? beside : join(await install(SERVERS), program);
}
