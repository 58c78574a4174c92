import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { toJson } from "@/lib/api/json";
import type { Problem } from "@/lib/api/problem";
import { STYLE_SOURCE as STATUS_STYLE } from "@/server/features/status/page-style";

// Any port will do, because an SSH tunnel or a port-forward changes it.
const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?$/i;

/** A web page can point its own name at 127.0.0.1 and so read from here, but it cannot choose the Host header. */
export const isLoopbackHost = (header: string | undefined): boolean => LOOPBACK_HOST.test(header ?? "");

/** A kubelet or a load balancer asks for these by the Pod's address. */
export const PROBES = ["/healthz", "/readyz"];

export function isOwnHost(
  { headers: { host = "" }, url = "" }: IncomingMessage,
  publicUrl: string | undefined,
): boolean {
  if (publicUrl === undefined) return isLoopbackHost(host);
  const { protocol, origin } = new URL(publicUrl);
  const isProbe = PROBES.some((probe) => url === probe || origin + url === publicUrl + probe);
  return isProbe || URL.parse(`${protocol}//${host}`)?.href === `${origin}/`;
}

const refuse = (response: ServerResponse, problem: Problem): void =>
  void response.writeHead(problem.status, { "content-type": "application/problem+json" }).end(toJson(problem));

export function refuseForeignHost(response: ServerResponse, publicUrl: string | undefined): void {
  const detail = publicUrl
    ? "Refloat answers only if the Host header is that of its publicUrl. A proxy in front of it must pass the header on."
    : "Without sign-in, Refloat answers only if the Host header is localhost or a loopback address.";
  refuse(response, { status: 403, title: "Foreign host", detail });
}

/** Next answers a bare 500 where it cannot decode a route's parameter, such as "%zz". */
export function isMalformedPath(url = ""): boolean {
  try {
    decodeURIComponent(url.split("?")[0] ?? "");
    return false;
  } catch {
    return true;
  }
}

export const refuseMalformedPath = (response: ServerResponse): void =>
  refuse(response, { status: 400, title: "Invalid path", detail: "The path is not percent-encoded UTF-8." });

function contentPolicy(dev: boolean): string {
  const nonce = `'nonce-${randomBytes(16).toString("base64")}'`;
  return [
    "default-src 'none'",
    `script-src ${nonce} 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${dev ? "'unsafe-inline'" : `${nonce} ${STATUS_STYLE}`}`,
    ...["img-src", "font-src", "connect-src", "form-action"].map((directive) => `${directive} 'self'`),
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

export function setSecurityHeaders(request: IncomingMessage, response: ServerResponse, dev: boolean): void {
  const policy = contentPolicy(dev);
  // Next takes the nonce for its own scripts from the request.
  request.headers["content-security-policy"] = policy;
  response.setHeader("content-security-policy", policy);
  response.setHeader("x-frame-options", "DENY");
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("cross-origin-opener-policy", "same-origin");
}
