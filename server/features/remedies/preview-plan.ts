import type { Plan, PreviewQuery } from "@/lib/api/plans";
import { problemOf, refusal, type Problem } from "@/lib/api/problem";
import { listNames } from "@/lib/api/words";
import { remedyById } from "@/lib/remedies";
import type { Planned } from "@/lib/remedies/plan";
import { parseTarget } from "@/lib/remedies/target";
import type { Caller } from "@/server/auth/caller";
import { ScopeFilter } from "@/server/auth/scope/scope-filter";
import type { Fleet } from "@/server/fleet/fleet";
import { diagnoseAfresh, planAfresh, planOn, readsWorkload, sourceNamed } from "./plan-afresh";
import { assertInScope, scopePlan, scopeReadError } from "./scope";

/** A management cluster that cannot be read is not known to have the object, and the guards allow for it. */
async function planWhereFound(fleet: Fleet, caller: Caller, remedy: string, object: string): Promise<Planned> {
  remedyById(remedy);
  parseTarget(object);
  const diagnosis = await diagnoseAfresh(fleet, { remedy, object });
  const found: Planned[] = [];
  const misses: Problem[] = [];
  for (const source of fleet.sources.filter(({ name }) => caller.scope.knows(name))) {
    const request = { managementCluster: source.name, remedy, object };
    try {
      assertInScope(caller, request);
      found.push(planOn(diagnosis, source, request));
    } catch (error) {
      const problem = problemOf(scopeReadError(caller, request, error));
      if (!problem) throw error;
      misses.push(problem);
    }
  }
  const [planned, second] = found;
  if (!planned) {
    const { status = 404, title = "Not found" } = misses.find((miss) => miss.status !== 404) ?? {};
    throw refusal(status, title, misses.map(({ detail }) => detail).join("\n"));
  }
  const homes = listNames(found.map(({ plan }) => plan.managementCluster));
  if (second)
    throw refusal(400, "Bad request", `${object} is in ${homes}. Choose one with --on, or managementCluster.`);
  const request = { managementCluster: planned.plan.managementCluster, remedy, object };
  return readsWorkload(sourceNamed(fleet, request.managementCluster), request) ? planAfresh(fleet, request) : planned;
}

/** A plan that is only to be read: it stores nothing, and sends no dry run. */
export async function planToRead(fleet: Fleet, caller: Caller, query: PreviewQuery): Promise<Plan> {
  const { managementCluster, remedy, object } = query;
  const filter = new ScopeFilter(caller.scope, fleet.sources);
  if (managementCluster === undefined) return scopePlan(filter, await planWhereFound(fleet, caller, remedy, object));
  const request = { managementCluster, remedy, object };
  assertInScope(caller, request);
  const planned = await planAfresh(fleet, request).catch((error: unknown) => {
    throw scopeReadError(caller, request, error);
  });
  return scopePlan(filter, planned);
}
