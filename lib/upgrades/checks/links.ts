// Where to go on from a check that does not pass.
import type { ClusterSummary } from "@/lib/api/clusters";
import type { MoveCheck } from "@/lib/api/moves";
import { CLUSTER } from "@/lib/capi/names";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName } from "@/lib/kube/identity";
import type { CheckId } from "./check";

/** The rules that report the same fault as a check. */
export const RULES_BY_CHECK: Partial<Record<CheckId, string[]>> = {
  readable: ["unreadable", "provider-down", "webhook-down"],
  pauses: ["paused", "move-interrupted"],
  hooks: ["hook-blocked"],
  "readiness-gates": ["readiness-gate-unmet"],
  references: ["missing-reference"],
  class: ["topology-blocked", "extension-down"],
  "control-plane": ["control-plane-unhealthy", "etcd-unhealthy", "workload-unreachable"],
  "health-checks": ["remediation-blocked"],
  certificates: ["certificates-expiring"],
  providers: ["provider-down", "webhook-down"],
  "worker-skew": ["kubelet-version-mismatch"],
  surge: ["address-pool-exhausted"],
};

/** Adds to each check the finding that says more, open or pending. A pause that is no finding gets its remedy. */
export function withLinks(diagnosis: DiagnosisResults, summary: ClusterSummary, checks: MoveCheck[]): MoveCheck[] {
  const { managementCluster, namespace, name, state } = summary;
  const findings = [...diagnosis.findingsOf(summary), ...diagnosis.pendingOf(summary)];
  return checks.map((check) => {
    if (check.result === "passed") return check;
    const rules = RULES_BY_CHECK[check.id as CheckId] ?? [];
    const finding = findings.find(({ rule, severity, symptoms }) =>
      check.id === "findings"
        ? severity !== "info"
        : [rule, ...symptoms.map((it) => it.rule)].some((it) => rules.includes(it)),
    );
    // A move pauses the cluster too, and its finding says which side is safe to resume.
    const isPause =
      check.id === "pauses" && state === "paused" && (!finding || (finding.rule === "paused" && !!finding.dueAt));
    if (!isPause) return finding ? { ...check, finding: finding.id } : check;
    const object = displayName({ ...CLUSTER, namespace, name });
    return { ...check, remedy: { remedy: "resume", managementCluster, object } };
  });
}
