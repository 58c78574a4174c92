import { withBasePath } from "@/components/ui/base-path";
import type { Problem } from "@/lib/api/problem";
import { pageUserHeader } from "./page-user";

/** An error carries a `problem` only if Refloat itself answered. */
export async function ask<Result>(
  path: string,
  init: RequestInit & { headers?: Record<string, string> },
): Promise<Result> {
  const headers = { ...init.headers, ...pageUserHeader() };
  const response = await fetch(withBasePath(`/api/v1/${path}`), { ...init, headers }).catch((cause: unknown) => {
    throw new Error("Refloat does not answer.", { cause });
  });
  if (response.ok) return (await response.json()) as Result;
  if (response.headers.get("content-type") !== "application/problem+json")
    throw new Error(`The answer was HTTP ${response.status}.`);
  const problem = (await response.json()) as Problem;
  throw Object.assign(new Error(problem.detail), { problem });
}

export const post = <Result>(path: string, body: object, signal?: AbortSignal) =>
  ask<Result>(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

export const queryString = (query: Record<string, string | number | undefined>): string =>
  String(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))));
