import { useEffect, useState } from "react";
import { post } from "@/components/live/api";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import { canRun, type RunnablePlan } from "../plan-details";

export interface Target {
  request: PlanRequest;
  plan?: Plan;
  /** Why no plan could be made. */
  error?: Error;
}

export const canRunInGroup = (plan: Plan | undefined): plan is RunnablePlan => plan?.groupable === true && canRun(plan);

/** The targets that have been planned so far. One at a time, because each plan lists a namespace on the API server. */
export function useGroupPlans(requests: readonly PlanRequest[]): Target[] {
  const [targets, setTargets] = useState<Target[]>([]);
  useEffect(() => {
    const closed = new AbortController();
    async function planAll() {
      for (const [index, request] of requests.entries()) {
        const answer = await post("/api/v1/plans", request, closed.signal).then(
          (plan) => ({ plan }),
          (error: Error) => ({ error }),
        );
        if (closed.signal.aborted) return;
        setTargets((earlier) => [...earlier.slice(0, index), { request, ...answer }]);
      }
    }
    void planAll();
    return () => closed.abort();
  }, [requests]);
  return targets;
}
