import { queryOptions } from "@tanstack/react-query";
import { polled, post } from "@/components/live/api";
import { AUDIT_LABELS } from "@/lib/api/action-labels";
import type { ActionProblem, ActionsQuery } from "@/lib/api/actions";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import { problemOf } from "@/lib/api/problem";

/** One remedy, on each of the objects that it may be run on. */
export type Choices = readonly [PlanRequest, ...PlanRequest[]];

/** The audit log may name a remedy that this release no longer has. */
export const remedyLabel = (id: string): string => AUDIT_LABELS[id] ?? id;

export type RunnablePlan = Plan & { id: string };

export const canRun = (plan: Plan): plan is RunnablePlan =>
  plan.allowed && plan.id !== undefined && (plan.writes === "live" || plan.writes === "memory");

/** A plan is made once for each attempt, and never changes while the operator reads it. */
export const planQuery = (request: PlanRequest, attempt: number) =>
  queryOptions({
    queryKey: ["plan", request, attempt],
    queryFn: ({ signal }) => post("/api/v1/plans", request, { signal }),
    staleTime: "static",
    gcTime: 0,
    refetchOnWindowFocus: false,
  });

export const actionProblemOf = (error: unknown): ActionProblem | undefined => problemOf(error);

export const auditQuery = (query: ActionsQuery) => polled("/api/v1/actions", query);
