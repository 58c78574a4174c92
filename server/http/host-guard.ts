import type { ServerResponse } from "node:http";
import type { Problem } from "@/lib/api/problem";

// Any port will do, because an SSH tunnel or a port-forward changes it.
const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i;

/** A web page can point its own name at 127.0.0.1 and so read from here, but it cannot choose the Host header. */
export const isLoopbackHost = (header: string | undefined): boolean => LOOPBACK_HOST.test(header ?? "");

const FOREIGN_HOST: Problem = {
  status: 403,
  title: "Foreign host",
  detail: "Without sign-in, Refloat answers only if the Host header is localhost or a loopback address.",
};

export function refuseForeignHost(response: ServerResponse): void {
  response.writeHead(FOREIGN_HOST.status, { "content-type": "application/problem+json" });
  response.end(JSON.stringify(FOREIGN_HOST));
}
