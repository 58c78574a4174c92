import { parseAccepted } from "@/lib/api/checks";
import type { MoveFilter, MoveReadiness, ReadinessRequest } from "@/lib/api/moves";
import { compareText } from "@/lib/api/words";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { parseDisplayName } from "@/lib/kube/identity";
import { selectorMatcher } from "@/lib/kube/selector";
import { ACCEPTABLE_CHECKS, moveReadiness } from "@/lib/moves/readiness";
import { moveLeavesBehind } from "@/lib/rules/move-leaves-behind";
import { matches } from "@/lib/lists/paging";

interface NamespaceRow {
  managementCluster: string;
  namespace: string;
  clusters: number;
  /** How many causes would make a move leave something behind. */
  advisories: number;
}

/** Namespaces with advisories come first. This reads no objects, so it cannot say that a namespace is ready. */
export function namespaceRows(diagnosis: DiagnosisResults, filter: MoveFilter): NamespaceRow[] {
  const rows = new Map<string, NamespaceRow>();
  const isSelected = selectorMatcher(filter.labelSelector);
  const selected = new Set<NamespaceRow>();
  for (const { managementCluster, namespace, labels } of diagnosis.clusters()) {
    const key = `${managementCluster}\n${namespace}`;
    const row = rows.get(key) ?? { managementCluster, namespace, clusters: 0, advisories: 0 };
    row.clusters++;
    rows.set(key, row);
    // A move takes the whole namespace, so a row counts all of its clusters if one is selected.
    if (isSelected(labels)) selected.add(row);
  }
  for (const { rule, managementCluster, object, clusters } of diagnosis.findings()) {
    if (rule !== moveLeavesBehind.id) continue;
    const namespaces =
      clusters.length > 0 ? clusters.map((id) => id.split("/")[0]) : [parseDisplayName(object)?.namespace];
    for (const namespace of new Set(namespaces)) {
      const row = rows.get(`${managementCluster}\n${namespace}`);
      if (row) row.advisories++;
    }
  }
  return [...selected]
    .filter((row) => matches(row, filter, "managementCluster", "namespace"))
    .sort(
      (a, b) =>
        Math.sign(b.advisories) - Math.sign(a.advisories) ||
        compareText(a.managementCluster, b.managementCluster) ||
        compareText(a.namespace, b.namespace),
    );
}

/** Undefined for a namespace without clusters: a mistyped one would pass every check, and look ready. */
export function readinessOf(diagnosis: DiagnosisResults, request: ReadinessRequest): MoveReadiness | undefined {
  const { managementCluster, namespace } = request;
  const accepted = parseAccepted(request.allowUnchecked, ACCEPTABLE_CHECKS);
  const source = diagnosis.reader(managementCluster);
  const target = request.target === undefined ? undefined : diagnosis.reader(request.target);
  const isTargetWrong = request.target !== undefined && (!target || request.target === managementCluster);
  const hasClusters = diagnosis
    .clusters()
    .some((cluster) => cluster.managementCluster === managementCluster && cluster.namespace === namespace);
  return source && hasClusters && !isTargetWrong ? moveReadiness(source, namespace, target, accepted) : undefined;
}
