import { queryOptions } from "@tanstack/react-query";
import { polled, post } from "@/components/live/api";
import type { Action, ActionProblem, ActionRequest, ActionsQuery } from "@/lib/api/actions";
import type { PlanRequest } from "@/lib/api/plans";
import { problemOf } from "@/lib/api/problem";

/** Made once for each attempt, and never again behind the reader's back. */
export const planQuery = (request: PlanRequest, attempt: number) =>
  queryOptions({
    queryKey: ["plan", request, attempt],
    queryFn: ({ signal }) => post("/api/v1/plans", request, signal),
    staleTime: "static",
    gcTime: 0,
    retry: false,
    refetchOnWindowFocus: false,
    networkMode: "always",
  });

export const sendAction = (request: ActionRequest): Promise<Action> => post("/api/v1/actions", request);

export const actionProblemOf = (error: unknown): ActionProblem | undefined => problemOf(error);

export const auditQuery = (query: ActionsQuery) => polled("/api/v1/actions", query);
