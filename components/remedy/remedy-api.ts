import { queryOptions } from "@tanstack/react-query";
import { ask, post, queryString } from "@/components/live/api";
import type { Action, ActionProblem, ActionRequest, ActionsQuery, ActionsResult } from "@/lib/api/actions";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import { problemOf } from "@/lib/api/problem";

const REFRESH_MS = 2000;
const LIST_TIMEOUT_MS = 10_000;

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
