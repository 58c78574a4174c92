import type { Plan, PlanRequest } from "@/lib/api/plans";
import { problemOf, refusal } from "@/lib/api/problem";
import { remedyById } from "@/lib/remedies";
import { noSuchObject, parseTarget } from "@/lib/remedies/target";
import type { Caller } from "@/server/auth/caller";
import { WITHHELD } from "@/server/auth/scope/wording";
import { noSuchManagementCluster } from "./plan-afresh";

/** Refuses what is out of scope as planning refuses what is missing, and in the same order. */
export function assertInScope({ scope }: Caller, { managementCluster, remedy, object }: PlanRequest): void {
  if (!scope.knows(managementCluster)) throw noSuchManagementCluster(managementCluster);
  remedyById(remedy);
  parseTarget(object);
  if (!scope.seesObject(managementCluster, object)) throw noSuchObject(object, managementCluster);
}

export const mayRun = ({ scope }: Caller, plan: Plan): boolean =>
  [plan, ...plan.steps].every(({ object }) => scope.operates(plan.managementCluster, object));

/** Why a management cluster cannot be read may name its address, or a provider's webhook. */
export function scopeReadError({ scope }: Caller, { managementCluster, object }: PlanRequest, error: unknown): unknown {
  const problem = problemOf(error);
  if (problem?.status !== 503 || scope.seesAllOf(managementCluster)) return error;
  return refusal(503, problem.title, `${object} cannot be read in ${managementCluster}. ${WITHHELD}`);
}
