// The browser's client of the API. Its paths, inputs and results are the types of the server's operations.
import { queryOptions } from "@tanstack/react-query";
import { withBasePath, withoutBlanks, withQuery } from "@/components/paths";
import { EXPECTED_USER_HEADER, type Problem } from "@/lib/api/problem";
import type { Reads, Writes } from "@/server/features/operations";

/** Whom this tab was loaded for. Refloat refuses its requests once someone else is signed in. */
export const pageUser = (): string => document.documentElement.dataset.user ?? "";

/** An error carries a `problem` only if Refloat itself answered. */
export async function send<Result>(
  url: string,
  init: RequestInit & { headers?: Record<string, string> },
): Promise<Result> {
  const headers = { ...init.headers, [EXPECTED_USER_HEADER]: encodeURIComponent(pageUser()) };
  const noAnswer = (cause: unknown): never => {
    throw new Error("Refloat does not answer.", { cause });
  };
  const response = await fetch(withBasePath(url), { ...init, headers }).catch(noAnswer);
  if (response.ok) return (await response.json().catch(noAnswer)) as Result;
  if (response.headers.get("content-type") !== "application/problem+json")
    throw new Error(`The answer was HTTP ${response.status}.`);
  const problem = (await response.json().catch(noAnswer)) as Problem;
  throw Object.assign(new Error(problem.detail), { problem });
}

export const get = <Path extends keyof Reads>(path: Path, query: Reads[Path]["input"], signal?: AbortSignal) =>
  send<Reads[Path]["result"]>(withQuery(path, query), { signal });

/** Only for what changes nothing, such as a plan. A form or a button writes through `useWrite`. */
export const post = <Path extends keyof Writes>(
  path: Path,
  body: Writes[Path]["input"],
  { signal, headers }: { signal?: AbortSignal; headers?: Record<string, string> },
) =>
  send<Writes[Path]["result"]>(path, {
    method: "POST",
    headers: { ...headers, "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

export const TIMEOUT_MS = 10_000;

/** Like `AbortSignal.any` with a timeout, which Safari 16 lacks. Refloat stops a read that nobody waits for. */
export function withTimeout(signal: AbortSignal): AbortSignal {
  const either = new AbortController();
  for (const source of [signal, AbortSignal.timeout(TIMEOUT_MS)])
    source.addEventListener("abort", () => either.abort(source.reason));
  return either.signal;
}

export type PolledKey = [path: keyof Reads, query: Record<string, string>];

/** What comes from the database is polled and not streamed, because other replicas write it too. */
export const polled = <Path extends keyof Reads>(path: Path, query: Reads[Path]["input"], everyMs = 2000) =>
  queryOptions({
    queryKey: [path, withoutBlanks(query)] as PolledKey,
    queryFn: ({ signal }) => get(path, query, withTimeout(signal)),
    refetchInterval: everyMs,
  });
