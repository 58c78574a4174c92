import { spawn, type SpawnOptions } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";

export interface Daemon {
  /** Throws, with the end of the log, if the process has ended. */
  assertRunning(): void;
  kill(): Promise<void>;
}

export function startDaemon(program: string, args: string[], logFile: string, options: SpawnOptions = {}): Daemon {
  const log = openSync(logFile, "a");
  const child = spawn(program, args, { ...options, stdio: ["ignore", log, log] });
  closeSync(log);

  const killNow = () => void child.kill(options.killSignal ?? "SIGKILL");
  let ending: string | undefined;
  const ended = new Promise<string>((resolve) => {
    child.once("exit", (code, signal) => resolve(`ended with ${signal ?? code}`));
    child.once("error", (error) => resolve(error.message));
  }).then((reason) => {
    ending = reason;
    process.off("exit", killNow);
  });
  process.once("exit", killNow);

  return {
    assertRunning() {
      if (ending) throw new Error(`${program}: ${ending}\n${readFileSync(logFile, "utf8").slice(-2000)}`);
    },
    kill() {
      killNow();
      return ended;
    },
  };
}

/** Different loopback ports that were free a moment ago. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer());
  await Promise.all(servers.map((server) => new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve))));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
  return ports;
}
