import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Resolves to the port, which the system picks if `port` is 0. */
export async function listen(server: Server, host: string, port: number, setting = "--port"): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    throw new Error(explain(cause as NodeJS.ErrnoException, host, port, setting), { cause });
  }
  return (server.address() as AddressInfo).port;
}

function explain({ code, message }: NodeJS.ErrnoException, host: string, port: number, setting: string): string {
  if (code === "EADDRINUSE") return `Port ${port} on ${host} is already in use. Choose another with ${setting}.`;
  if (code === "EACCES") return `This user may not listen on port ${port}. Choose another with ${setting}.`;
  return `Cannot listen on ${host}, port ${port}: ${message}`;
}
