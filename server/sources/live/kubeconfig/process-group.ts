// A plugin is often a script that starts other programs. Only a process group lets all of them be ended together.
import { spawn } from "node:child_process";
import { cleanUpAtExit } from "./clean-up-at-exit";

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
    const start = () => spawn(command, args, { env, detached: HAS_GROUPS, stdio: ["ignore", "pipe", "pipe"] });
    const abort = () => kill("aborted");
    // Ctrl-C does not reach another group.
    const { created: child, forget } = cleanUpAtExit(start, abort);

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
