// Starts the built `refloat serve` on loopback, for vitest and Playwright alike.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { LATE_OPTIMIZATION } from "@/server/fleet/tune-v8";
import { retry } from "./retry";

const BIN = join(import.meta.dirname, "../../bin/refloat.js");

export interface Refloat {
  url: string;
  port: number;
  pid: number;
  /** Its standard error so far. */
  log(): string;
  /** As when the program that it is piped to dies. */
  closeLog(): void;
  /** Sends SIGTERM or the given signal, and resolves to the exit status. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

interface Options {
  port?: number;
  bin?: string;
  cwd?: string;
  /** What `--snapshot -` reads. */
  input?: string;
  /** The default suits a few clusters. A benchmark passes none, as users do. */
  nodeFlags?: string[];
}

/** Resolves once it is ready. It sees no kubeconfig but the one that it is given. */
export async function startRefloat(
  args: string[],
  { port = 0, bin = BIN, cwd = import.meta.dirname, input = "", nodeFlags = LATE_OPTIMIZATION }: Options = {},
): Promise<Refloat> {
  // The default data folder lies in here.
  const home = mkdtempSync(join(tmpdir(), "refloat-home-"));
  const env = {
    ...process.env,
    HOME: home,
    XDG_DATA_HOME: home,
    LOCALAPPDATA: home,
    KUBECONFIG: "",
    KUBERNETES_SERVICE_HOST: "",
  };
  // By default a finding takes minutes to open or to close, which no test can wait for.
  const config = args.includes("--kubeconfig") && !args.includes("--config") ? join(home, "refloat.yaml") : undefined;
  if (config) writeFileSync(config, "alerts: { resolveAfter: 1s }\npatience: { stale-failure: 0s }");
  const flags = ["--port", String(port), ...args, ...(config ? ["--config", config] : [])];
  const child = spawn(process.execPath, [...nodeFlags, bin, "serve", ...flags], { cwd, env });
  child.stdin.end(input);
  let log = "";
  child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));

  const kill = () => void child.kill("SIGKILL");
  process.once("exit", kill);
  const closed = once(child, "close").finally(() => {
    process.off("exit", kill);
    rmSync(home, { recursive: true, force: true });
  });

  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => {
      const address = /^Refloat is serving at (\S+)$/.exec(line)?.[1];
      if (address) resolve(address);
    });
    closed.then(() => reject(new Error(`Refloat ended with ${child.exitCode}: ${log}`)), reject);
  });

  await retry(async () => {
    const response = await fetch(`${url}/readyz`);
    if (!response.ok) throw new Error(`Not ready: ${await response.text()}\n${log}`);
  });

  return {
    url,
    port: Number(new URL(url).port),
    pid: child.pid ?? 0,
    log: () => log,
    closeLog: () => void child.stderr.destroy(),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await closed;
      return child.exitCode;
    },
  };
}
