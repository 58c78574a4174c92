import type { ServerResponse } from "node:http";
import type { Problem } from "@/lib/api/problem";

/** Next answers a bare 500 where it cannot decode a route's parameter, such as "%zz". */
export function isMalformedPath(url = ""): boolean {
  try {
    decodeURIComponent(url.split("?")[0] ?? "");
    return false;
  } catch {
    return true;
  }
}

export function refuseMalformedPath(response: ServerResponse): void {
  const problem: Problem = { status: 400, title: "Invalid path", detail: "The path is not percent-encoded UTF-8." };
  response.writeHead(problem.status, { "content-type": "application/problem+json" }).end(JSON.stringify(problem));
}
