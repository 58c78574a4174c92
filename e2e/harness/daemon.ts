import { spawn, type SpawnOptions } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:net";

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

/** Below the ports that the system hands out by itself, so that nothing takes one while its program starts or is down. */
const PORTS = { first: 11_000, count: 10_000 };

/** Resolves to nothing if the port is taken. */
async function occupy(port: number): Promise<Server | undefined> {
  const server = createServer().unref();
  return once(server.listen(port, "127.0.0.1"), "listening").then(
    () => server,
    () => undefined,
  );
}

async function freePort(): Promise<number> {
  for (;;) {
    const port = PORTS.first + randomInt(PORTS.count);
    // A second port stands for it until this process ends, which keeps other test processes from choosing it.
    const probe = (await occupy(port + PORTS.count)) && (await occupy(port));
    if (probe) return once(probe.close(), "close").then(() => port);
  }
}

/** Loopback ports that no other test gets. */
export const freePorts = (count: number): Promise<number[]> => Promise.all(Array.from({ length: count }, freePort));
