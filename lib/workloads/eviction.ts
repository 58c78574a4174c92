// Whether the API server would evict a Pod. It follows Kubernetes' pkg/registry/core/pod/storage/eviction.go.
import { count, listNames } from "@/lib/api/words";
import { groupById } from "@/lib/kube/group-by";
import { matchesSelector } from "@/lib/kube/selector";
import { idOf, type Budget, type Pod, type Workload } from "./workload";

export interface Refusal {
  budgets: Budget[];
  /** Goes on from the Pod's name and a colon. */
  reason: string;
}

export const covers = ({ namespace, selector }: Budget, pod: Pod): boolean =>
  namespace === pod.namespace && selector !== undefined && matchesSelector(selector, pod.labels);

/** Each budget is matched against each Pod of its namespace, which must not stall the server. */
export function matchingCostOf({ pods, budgets }: Workload): number {
  const byNamespace = groupById(pods, ({ namespace }) => namespace);
  const costOf = ({ namespace, selector = {} }: Budget) =>
    (byNamespace.get(namespace)?.length ?? 0) * Math.max(60, JSON.stringify(selector).length);
  return budgets.reduce((sum, budget) => sum + costOf(budget), 0);
}

function whyNoDisruption({ error, isObserved, healthy, needed, expected }: Budget): string {
  if (error) return `cannot be worked out, and so allows no disruption: ${error}`;
  if (!isObserved) return "has not been seen by the disruption controller, and so allows no disruption";
  if (needed >= expected) return `can never allow a disruption: it needs ${needed} of ${count(expected, "Pod")} ready`;
  return `allows no disruption: it needs ${needed} of ${count(expected, "Pod")} ready, and has ${healthy}`;
}

/** Gives the function that says why a Pod's eviction would be refused, or undefined if it would not. */
export function evictionRefusals({ budgets: all }: Workload): (pod: Pod) => Refusal | undefined {
  const byNamespace = groupById(all, ({ namespace }) => namespace);
  return (pod) => {
    if (pod.hasFinished || pod.isPending || pod.deleteBy !== undefined) return undefined;
    const budgets = byNamespace.get(pod.namespace)?.filter((budget) => covers(budget, pod)) ?? [];
    const [budget, second] = budgets;
    if (!budget) return undefined;
    if (second)
      return {
        budgets,
        reason: `the budgets ${listNames(budgets.map(idOf))} all cover it, and Kubernetes evicts no Pod that has several`,
      };
    // A Pod that is not ready may go as long as the others meet the budget.
    if (!pod.isReady && (budget.evictsUnready || (budget.healthy >= budget.needed && budget.needed > 0)))
      return undefined;
    if (budget.isObserved && budget.allowed > 0) return undefined;
    return { budgets, reason: `the budget ${idOf(budget)} ${whyNoDisruption(budget)}` };
  };
}
