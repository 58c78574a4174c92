import { queryOptions } from "@tanstack/react-query";
import type { Action, ActionProblem, ActionRequest, ActionsQuery, ActionsResult } from "@/lib/api/actions";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import { problemOf, type Problem } from "@/lib/api/problem";

const REFRESH_MS = 2000;
const LIST_TIMEOUT_MS = 10_000;

/** An error carries a `problem` only if Refloat itself answered. */
async function ask<Result>(path: string, init: RequestInit): Promise<Result> {
  const response = await fetch(`/api/v1/${path}`, init).catch((cause: unknown) => {
    throw new Error("Refloat does not answer.", { cause });
  });
  if (response.ok) return (await response.json()) as Result;
  if (response.headers.get("content-type") !== "application/problem+json")
    throw new Error(`The answer was HTTP ${response.status}.`);
  const problem = (await response.json()) as Problem;
  throw Object.assign(new Error(problem.detail), { problem });
}

const post = <Result>(path: string, body: object, signal?: AbortSignal) =>
  ask<Result>(path, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

/** Made once for each attempt, and never again behind the reader's back. */
export const planQuery = (request: PlanRequest, attempt: number) =>
  queryOptions({
    queryKey: ["plan", request, attempt],
    queryFn: ({ signal }) => post<Plan>("plans", request, signal),
    staleTime: "static",
    gcTime: 0,
    retry: false,
    refetchOnWindowFocus: false,
    networkMode: "always",
  });

export const sendAction = (request: ActionRequest): Promise<Action> => post("actions", request);

export const actionProblemOf = (error: unknown): ActionProblem | undefined => problemOf(error);

export const queryString = (query: ActionsQuery): string =>
  String(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))));

/** Asked for again and again, because another replica may have written the record. */
export const auditQuery = (query: ActionsQuery) =>
  queryOptions({
    queryKey: ["actions", queryString(query)],
    queryFn: () =>
      ask<ActionsResult>(`actions?${queryString(query)}`, { signal: AbortSignal.timeout(LIST_TIMEOUT_MS) }),
    refetchInterval: REFRESH_MS,
    retry: false,
    networkMode: "always",
  });
