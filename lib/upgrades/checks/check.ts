import type { MoveCheck } from "@/lib/api/moves";
import { truncate } from "@/lib/api/words";
import { displayName, type ObjectRef } from "@/lib/kube/identity";

/** One reason why a check does not pass. */
export interface Obstacle {
  result: Exclude<MoveCheck["result"], "passed">;
  detail: string;
  /** The object that `detail` names, where that may lie outside the cluster's namespace. */
  object?: string;
}

/** Each check, in the order in which they are listed, with what it says when it passes. */
export const CHECKS = {
  readable: "The cluster can be read",
  pauses: "Nothing is paused",
  hooks: "No hook waits for another controller",
  "readiness-gates": "Every readiness gate is met",
  deferred: "No group is deferred",
  "on-delete": "Every group replaces its Machines by itself",
  rollout: "Nothing else is under way",
  findings: "No finding is open or pending",
  references: "The templates and Secrets that new Machines need exist",
  class: "Its ClusterClass is reconciled and applied",
  "control-plane": "The control plane is healthy",
  "health-checks": "No health check is at its limit",
  certificates: "The certificates are valid for more than a week",
  providers: "Its providers are running",
  "version-step": "Cluster API accepts the step to this version",
  "worker-skew": "The workers stay within the version skew",
  "capi-support": "The installed Cluster API supports this version",
  surge: "The address pools, hosts and ResourceQuotas that it uses have room to surge",
  workload: "The workload cluster can be read",
  drains: "No Pod would block a drain",
  nodes: "Evicted Pods have Nodes to go to",
  "removed-apis": "No API that this version removes has been used since the API server started",
  history: "No blocked drain is on record since its last upgrade began",
} as const;

export type CheckId = keyof typeof CHECKS;

/** What each check found. One that does not apply to the cluster is absent. */
export type Obstacles = Partial<Record<CheckId, readonly Obstacle[]>>;

const obstacle =
  (result: Obstacle["result"]) =>
  (detail: string, about?: ObjectRef): Obstacle => ({ result, detail, object: about && displayName(about) });

export const failure = obstacle("failed");
export const warning = obstacle("warning");
export const unchecked = obstacle("not-checked");

export const WORST_FIRST: Obstacle["result"][] = ["failed", "not-checked", "warning"];
const MOST_REASONS = 3;
/** Each Pod that would block a drain needs a repair of its own. */
const MOST_BLOCKERS = 20;
const MAX_REASON = 800;

/** The worst obstacle gives the result. `word` may withhold what a tenant must not read. */
export function toCheck(
  id: CheckId,
  obstacles: readonly Obstacle[],
  word: (obstacle: Obstacle) => string,
  isAccepted = false,
): MoveCheck {
  const sorted = obstacles.toSorted((a, b) => WORST_FIRST.indexOf(a.result) - WORST_FIRST.indexOf(b.result));
  const [worst] = sorted;
  if (!worst) return { id, result: "passed", detail: CHECKS[id] };
  const reasons = [...new Set(sorted.map(word))];
  const most = id === "drains" ? MOST_BLOCKERS : MOST_REASONS;
  const more = reasons.length > most ? [`And ${reasons.length - most} more`] : [];
  const detail = [...reasons.slice(0, most).map((it) => truncate(it, MAX_REASON)), ...more].join(". ");
  if (!isAccepted || worst.result !== "not-checked") return { id, result: worst.result, detail };
  return { id, result: sorted.at(-1)?.result ?? worst.result, detail, accepted: true };
}
