// Checks a request for a silence or a maintenance window, and builds what is to be stored.
import { randomUUID } from "node:crypto";
import type { Finding } from "@/lib/api/findings";
import { invalid, refusal } from "@/lib/api/problem";
import type { MaintenanceRequest, MaintenanceWindow, Silence, SilenceRequest } from "@/lib/api/silences";
import { listNames } from "@/lib/api/words";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName, parseDisplayName } from "@/lib/kube/identity";
import { days, timestamp } from "@/lib/kube/time";
import { clustersHeldUp } from "@/lib/lists/labels";
import { ruleOf } from "@/lib/rules";
import { managementClusterRef } from "@/lib/rules/unreadable";
import { isWorseThan, LONGEST_SILENCE } from "@/lib/silences/silences";
import { assertOperator, type Caller } from "@/server/auth/caller";
import { windowObject } from "@/server/auth/scope/silences";
import { noSuchManagementCluster, type Fleet } from "@/server/fleet/fleet";
import { namespacesToPlanIn, operatesWindow } from "./scope";

const MOST_DAYS = LONGEST_SILENCE / days(1);
/** How far ahead a window may begin. */
const MOST_DAYS_AHEAD = 90;

/** Throws a refusal unless the request may silence this finding. */
export function newSilence(
  caller: Caller,
  request: SilenceRequest,
  finding: Finding | undefined,
  diagnosis: DiagnosisResults,
  now: number,
): Silence {
  const expiresAt = Date.parse(request.expiresAt);
  if (expiresAt <= now || expiresAt > now + days(MOST_DAYS))
    throw invalid([{ field: "expiresAt", detail: `A silence must end within the next ${MOST_DAYS} days` }]);
  if (!finding) throw refusal(404, "No such finding", "No open finding has this id. It may have closed.");
  const { id: findingId, rule, managementCluster, object, clusters, summary, severity } = finding;
  assertOperator(caller, finding);
  const isLimited =
    ruleOf(rule)?.joinsClusters &&
    !caller.scope.operates(managementCluster, displayName(managementClusterRef(managementCluster)));
  if (isLimited && !clusters.every((cluster) => caller.scope.operates(managementCluster, `Cluster/${cluster}`)))
    throw refusal(
      403,
      "Not permitted",
      "Other teams' clusters share this finding, so it takes an operator of them all.",
    );
  if (isWorseThan(finding, { severity: request.severity ?? severity }))
    throw refusal(409, "The finding got worse", `The finding is ${severity} by now. Read it again first.`);
  return {
    id: randomUUID(),
    actor: caller.name,
    reason: request.reason,
    createdAt: timestamp(now),
    expiresAt: timestamp(expiresAt),
    findingId,
    rule,
    managementCluster,
    object,
    summary,
    severity,
    namespace: parseDisplayName(object)?.namespace ?? "",
    cluster: clusters.length === 1 ? clusters[0] : undefined,
    clusterIds: clustersHeldUp(diagnosis, finding),
    ...(isLimited && { endsIfSpread: true }),
  };
}

function timesOf(request: MaintenanceRequest, now: number): Pick<MaintenanceWindow, "startsAt" | "endsAt"> {
  // A start in the past means now: nothing can be silenced in hindsight.
  const start = Math.max(now, request.startsAt ? Date.parse(request.startsAt) : now);
  const end = Date.parse(request.endsAt);
  if (start > now + days(MOST_DAYS_AHEAD))
    throw invalid([{ field: "startsAt", detail: `A window must begin within the next ${MOST_DAYS_AHEAD} days` }]);
  if (end <= start)
    throw invalid([{ field: "endsAt", detail: "A window must end after it begins, and in the future" }]);
  if (end > start + days(MOST_DAYS))
    throw invalid([{ field: "endsAt", detail: `A window may last ${MOST_DAYS} days at most` }]);
  return { startsAt: timestamp(start), endsAt: timestamp(end) };
}

/** Throws a refusal unless the caller may make it. */
export function newWindow(
  caller: Caller,
  request: MaintenanceRequest,
  { sources, diagnosis }: Fleet,
  now: number,
): MaintenanceWindow {
  const { scope, name: actor } = caller;
  const { namespace, severity, reason } = request;
  const id = randomUUID();
  const known = sources.map(({ name }) => name);
  const unknown = request.managementClusters?.find((name) => !known.includes(name) || !scope.knows(name));
  if (unknown !== undefined) throw noSuchManagementCluster(unknown);
  const window = {
    id,
    actor,
    reason,
    createdAt: timestamp(now),
    ...timesOf(request, now),
    labelSelector: request.labelSelector.trim(),
    managementClusters: known.filter(
      (name) => request.managementClusters?.includes(name) ?? scope.operates(name, windowObject({ id, namespace })),
    ),
    ...(namespace && { namespace }),
    severity,
    public: request.public,
  };
  if (window.managementClusters.length > 0 && operatesWindow(scope, window)) return window;
  const own = namespacesToPlanIn(scope, request.managementClusters ?? known, diagnosis.clusters()) ?? [];
  const lead = namespace ? `You are not an operator of ${namespace} there.` : "Choose a namespace.";
  throw refusal(403, "Not permitted", own.length > 0 ? `${lead} You may plan windows in ${listNames(own, 5)}.` : lead);
}
