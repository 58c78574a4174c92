import type { Finding, FindingFilter } from "@/lib/api/findings";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { parseDisplayName } from "@/lib/kube/identity";
import { findingMatcher } from "./labels";
import { matches } from "./paging";

const isIn = ({ object, clusters }: Finding, namespace: string): boolean =>
  parseDisplayName(object)?.namespace === namespace || clusters.some((cluster) => cluster.startsWith(`${namespace}/`));

export function filterFindings(
  diagnosis: DiagnosisResults,
  findings: readonly Finding[],
  filter: Omit<FindingFilter, "state">,
): Finding[] {
  const { namespace, cluster, labelSelector } = filter;
  const isSelected = findingMatcher(diagnosis, labelSelector);
  return findings.filter(
    (finding) =>
      matches(finding, filter, "managementCluster", "rule", "severity") &&
      (namespace === undefined || isIn(finding, namespace)) &&
      (cluster === undefined || finding.clusters.includes(cluster)) &&
      isSelected(finding),
  );
}
