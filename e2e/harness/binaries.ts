// Finds etcd, kube-apiserver and kubectl, installing them once into the user's cache folder if need be.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

const run = promisify(execFile);

const PROGRAMS = ["etcd", "kube-apiserver", "kubectl"] as const;
const CONDA_PACKAGES = ["kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"];
const ENVTEST = "envtest-v1.34.1";

export type Binaries = Record<(typeof PROGRAMS)[number], string>;

const missingFrom = (folder: string) => PROGRAMS.filter((program) => !existsSync(join(folder, program)));

const hasMicromamba = () =>
  run("micromamba", ["--version"]).then(
    () => true,
    () => false,
  );

async function installFromConda(prefix: string): Promise<void> {
  await run("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...CONDA_PACKAGES]);
}

async function installFromEnvtest(prefix: string): Promise<void> {
  const archive = `${ENVTEST}-${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}.tar.gz`;
  const url = `https://github.com/kubernetes-sigs/controller-tools/releases/download/${ENVTEST}/${archive}`;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  await mkdir(join(prefix, "bin"), { recursive: true });
  await writeFile(join(prefix, archive), Buffer.from(await response.arrayBuffer()));
  await run("tar", ["-xzf", archive, "-C", "bin", "--strip-components=2"], { cwd: prefix });
  await rm(join(prefix, archive));
}

async function install(prefix: string): Promise<void> {
  console.error(`Installing ${PROGRAMS.join(", ")} into ${prefix}`);
  await mkdir(dirname(prefix), { recursive: true });
  // Moved into place when complete, so that an interrupted or concurrent run never sees half an install.
  const scratch = await mkdtemp(`${prefix}-`);
  try {
    const staged = join(scratch, "prefix");
    await ((await hasMicromamba()) ? installFromConda : installFromEnvtest)(staged);
    await rename(staged, prefix);
  } catch (cause) {
    if (missingFrom(join(prefix, "bin")).length === 0) return;
    throw new Error(`Could not install ${PROGRAMS.join(", ")}. Set KUBEBUILDER_ASSETS to a folder that has them.`, {
      cause,
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function locate(): Promise<Binaries> {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "refloat", "kubernetes-1.34");
  const folder = process.env.KUBEBUILDER_ASSETS || join(prefix, "bin");
  if (!process.env.KUBEBUILDER_ASSETS && !existsSync(prefix)) await install(prefix);
  const missing = missingFrom(folder);
  if (missing.length > 0) throw new Error(`${folder} lacks ${missing.join(", ")}`);
  return Object.fromEntries(PROGRAMS.map((program) => [program, join(folder, program)])) as Binaries;
}

let located: Promise<Binaries> | undefined;

export const findBinaries = (): Promise<Binaries> => (located ??= locate());
