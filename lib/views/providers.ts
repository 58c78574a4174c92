import type { ProviderReport } from "@/lib/api/providers";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { installationsIn } from "@/lib/capi/management/installations";
import { outagesIn } from "@/lib/capi/management/outages";
import { webhooksIn } from "@/lib/capi/management/webhooks";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { isA } from "@/lib/diagnosis/fault";
import { unreadableKindsOf } from "@/lib/kube/sync-status";
import { webhookDown } from "@/lib/rules/webhook-down";
import { syncStatusView } from "./management-cluster";
import { describeProvider } from "./provider";
import { upgradeReadiness } from "./upgrade-readiness";

export function providerReport(diagnosis: DiagnosisResults, reader: CacheReader): ProviderReport {
  const { managementCluster, syncStatus } = reader;
  const [installations, outages, webhooks] = [installationsIn(reader), outagesIn(reader), webhooksIn(reader)];
  const open = diagnosis
    .findings()
    .filter((finding) => finding.managementCluster === managementCluster && isA("provider", finding));
  const failing = open.filter(({ rule }) => rule === webhookDown.id).map(({ object }) => object);
  const findings = open.map(({ id, severity, summary, stale, object, remedies }) => ({
    id,
    severity,
    summary,
    stale,
    object,
    remedies,
  }));
  const providers = installations.map((found) =>
    describeProvider(reader, found, { outages, webhooks, findings, failing }),
  );
  return {
    managementCluster,
    providers: providers.sort((a, b) => Number(b.state === "down") - Number(a.state === "down")),
    findings: findings.filter((finding) => !providers.some((provider) => provider.findings.includes(finding))),
    unreadableKinds: unreadableKindsOf(syncStatus).map(({ kind, namespace, problem }) => ({
      kind,
      namespace,
      problem: problem?.message ?? "",
    })),
    notChecked: syncStatusView(reader).notChecked,
    upgrade: upgradeReadiness(diagnosis, reader, installations, outages),
  };
}
