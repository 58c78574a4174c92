import { execFile } from "node:child_process";
import { join } from "node:path";

const BIN = join(import.meta.dirname, "../../bin/refloat.js");

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Runs the built command to its end. It sees no kubeconfig but the one that it is given. */
export function runCli(args: string[], { input = "", cwd = import.meta.dirname } = {}): Promise<CliResult> {
  const env = { ...process.env, HOME: cwd, KUBECONFIG: "", KUBERNETES_SERVICE_HOST: "" };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [BIN, ...args], { cwd, env, maxBuffer: 2 ** 28 }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(input);
  });
}
