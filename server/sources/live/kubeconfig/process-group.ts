// A plugin is often a script that starts other programs. Only a process group lets all of them be ended together.
import { spawn } from "node:child_process";

export interface Output {
  stdout: string;
  stderr: string;
  /** Absent if it ended with status 0. An exit status, a signal, or a code such as ENOENT. */
  failure?: string | number;
}

/** Of each stream. A credential is far shorter. */
const MOST_OUTPUT = 1024 * 1024;
/** Windows has no process groups, and would open a window for a detached program. */
const HAS_GROUPS = process.platform !== "win32";
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** How to kill each group that is running. */
const running = new Set<() => void>();

function killAll(): void {
  for (const kill of running) kill();
}

/** Ctrl-C does not reach another group, so where a signal would end Refloat at once, the groups must go first. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  killAll();
  process.kill(process.pid, signal);
}

/** Returns its own clean-up. */
function killOnExit(kill: () => void): () => void {
  if (running.size === 0) {
    process.on("exit", killAll);
    // First, so that it also counts a listener that removes itself.
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  running.add(kill);
  return () => {
    if (!running.delete(kill) || running.size > 0) return;
    process.off("exit", killAll);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}

/** An abort kills the program and all that it started. What it leaves running when it ends by itself, such as an agent, stays. */
export function runInGroup(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Output> {
  return new Promise((resolve) => {
    const printed = { stdout: "", stderr: "" };
    if (signal.aborted) return resolve({ ...printed, failure: "aborted" });
    const child = spawn(command, args, { env, detached: HAS_GROUPS, stdio: ["ignore", "pipe", "pipe"] });

    function end(failure?: Output["failure"]): void {
      forget();
      signal.removeEventListener("abort", abort);
      resolve({ ...printed, failure });
    }
    function kill(failure: string): void {
      try {
        if (child.pid) process.kill(HAS_GROUPS ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
      // A program that left the group may hold the pipes open.
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      end(failure);
    }
    const abort = () => kill("aborted");
    const forget = killOnExit(abort);

    signal.addEventListener("abort", abort);
    child.on("error", (error: NodeJS.ErrnoException) => end(error.code ?? error.message));
    child.on("close", (status, killedBy) => end(killedBy ?? (status || undefined)));
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        if ((printed[name] += text).length > MOST_OUTPUT) kill("too much output");
      });
    }
  });
}
