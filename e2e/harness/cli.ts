import { execFile, type ChildProcess } from "node:child_process";
import { join } from "node:path";
import { LATE_OPTIMIZATION } from "@/server/fleet/tune-v8";

export const BIN = join(import.meta.dirname, "../../bin/refloat.js");

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

interface CliOptions {
  input?: string | Buffer;
  cwd?: string;
  env?: Record<string, string>;
}

/** Starts the built command. It sees no kubeconfig but the one that it is given. */
export function startCli(args: string[], { input = "", cwd = import.meta.dirname, env: own }: CliOptions = {}) {
  const env = { ...process.env, HOME: cwd, KUBECONFIG: "", KUBERNETES_SERVICE_HOST: "", ...own };
  let child!: ChildProcess;
  const result = new Promise<CliResult>((resolve) => {
    child = execFile(
      process.execPath,
      [...LATE_OPTIMIZATION, BIN, ...args],
      { cwd, env, maxBuffer: 2 ** 28 },
      (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
  child.stdin?.end(input);
  return { child, result };
}

/** Runs it to its end. */
export const runCli = (args: string[], options?: CliOptions): Promise<CliResult> => startCli(args, options).result;
