import { INCIDENT_LABELS, SILENCE_LABELS } from "@/lib/api/action-labels";
import type { Action } from "@/lib/api/actions";
import type { Guard, Plan, PlanRequest } from "@/lib/api/plans";
import { problemOf, refusal } from "@/lib/api/problem";
import { remedyById } from "@/lib/remedies";
import type { Planned } from "@/lib/remedies/plan";
import { noSuchObject, parseTarget } from "@/lib/remedies/target";
import { publicAction, type StoredAction } from "@/server/audit/record";
import type { Caller } from "@/server/auth/caller";
import { WITHHELD, type ScopeFilter } from "@/server/auth/scope/scope-filter";
import { noSuchManagementCluster } from "@/server/fleet/fleet";

const HIDDEN_NAMESAKE =
  "A management cluster outside your scope may have a cluster of this name. Make sure that it is not this one.";

/** Builds a refusal's detail: once for the audit record, and again for a tenant from the scoped guards. */
export const quoteFailedGuards = (lead: string, guards: readonly Guard[]): string =>
  `${lead}: ${guards.flatMap(({ passed, detail }) => (passed ? [] : detail)).join("; ")}`;

export const sentence = (text: string): string => `${text.replace(/\.$/, "")}.`;

export const wroteNothing = (why: string): string => `${sentence(why)} This request wrote nothing.`;

/** Only the words change: a guard that refuses goes on refusing. Without `mentions`, any guard may name anything. */
function scopeGuards(
  filter: ScopeFilter,
  { managementCluster, object, guards }: Plan | Action,
  mentions: StoredAction["mentions"],
): Guard[] {
  const isHidden = (name: string) => !filter.scope.seesObject(name, object);
  return guards.map((guard) => {
    // This guard repeats the cluster's reason, which may name a provider.
    if (guard.id === "in-view" && !guard.passed && !filter.scope.seesAllOf(managementCluster))
      return { ...guard, detail: "Not all of the cluster could be read" };
    const named = mentions ? mentions[guard.id] : filter.hiddenFor(object);
    if (!named?.some(isHidden)) return guard;
    return { ...guard, detail: `The guard ${guard.id} ${guard.passed ? "passed" : "refuses"}. ${WITHHELD}` };
  });
}

export function scopePlan(filter: ScopeFilter, { plan, mentions }: Pick<Planned, "plan" | "mentions">): Plan {
  const isHidden = (name: string) => !filter.scope.seesObject(name, plan.object);
  return {
    ...plan,
    guards: scopeGuards(filter, plan, mentions.guards),
    warnings: plan.warnings.map((text, index) => (mentions.warnings[index]?.some(isHidden) ? HIDDEN_NAMESAKE : text)),
    steps: plan.steps.filter(({ object }) => filter.scope.seesObject(plan.managementCluster, object)),
  };
}

function scopeDetail(filter: ScopeFilter, action: StoredAction, scopedGuards: Guard[]): string {
  const { remedy, object, detail, lead, mentions, guards } = action;
  if (lead && (remedy in SILENCE_LABELS || remedy in INCIDENT_LABELS)) return lead;
  if (lead) return wroteNothing(quoteFailedGuards(lead, scopedGuards));
  // An older release did not record what a detail quotes, so it is shown only if nothing in it can be hidden.
  const mayHideAny = filter.hiddenFor(object).length > 0 || scopedGuards.some((guard) => !guards.includes(guard));
  return !mentions && mayHideAny ? WITHHELD : detail;
}

type CitedFinding = NonNullable<Action["findings"]>[number];

const scopeCitedFinding = (filter: ScopeFilter, finding: CitedFinding): CitedFinding => ({
  ...finding,
  object: filter.object(finding.managementCluster, finding.object),
  summary: filter.summary(finding),
  evidence: finding.evidence.filter(({ managementCluster = finding.managementCluster, object }) =>
    filter.scope.seesObject(managementCluster, object),
  ),
});

/** What a scope may see of a record whose object is in that scope. */
export function scopeAction(filter: ScopeFilter, action: StoredAction): Action {
  if (filter.scope.seesEverything) return publicAction(action);
  const guards = scopeGuards(filter, action, action.mentions);
  const seesCluster = filter.scope.sees(action.managementCluster, action.cluster?.split("/")[0] ?? "");
  const cluster = seesCluster ? action.cluster : undefined;
  const findings = action.findings?.map((finding) => scopeCitedFinding(filter, finding));
  return { ...publicAction(action), guards, cluster, findings, detail: scopeDetail(filter, action, guards) };
}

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
