import { randomUUID } from "node:crypto";
import type { Finding } from "@/lib/api/findings";
import { refusal } from "@/lib/api/problem";
import type { Silence, SilenceRequest } from "@/lib/api/silences";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName, parseDisplayName } from "@/lib/kube/identity";
import { days, timestamp } from "@/lib/kube/time";
import { ruleOf } from "@/lib/rules";
import { managementClusterRef } from "@/lib/rules/unreadable";
import { clustersHeldUp } from "@/lib/views/labels";
import { isWorseThan } from "@/lib/views/silences";
import type { Caller } from "@/server/auth/caller";

const MOST_DAYS = 30;

export function assertOperator(
  { scope }: Caller,
  { managementCluster, object }: Pick<Finding, "managementCluster" | "object">,
): void {
  if (!scope.operates(managementCluster, object))
    throw refusal(403, "Not permitted", "This takes an operator of the place where the finding's cause lies.");
}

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
    throw refusal(400, "Invalid body", `expiresAt: expected a time within the next ${MOST_DAYS} days`);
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
