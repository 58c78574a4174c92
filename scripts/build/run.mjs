import { spawnSync } from "node:child_process";

/** Runs a command to its end. Its output goes to stderr, because `npm pack --json` owns stdout. */
export function run(command, args, env = {}) {
  const { status, error } = spawnSync(command, args, {
    stdio: ["ignore", process.stderr, process.stderr],
    env: { ...process.env, ...env },
  });
  if (status !== 0) throw new Error(`${[command, ...args].join(" ")}: ${error?.message ?? `exit status ${status}`}`);
}
