import type { ProviderFilter, ProviderReport, ProvidersQuery, ProvidersResult } from "@/lib/api/providers";
import type { Slice } from "@/lib/api/views";
import { installationsIn } from "@/lib/capi/installations";
import { outagesIn } from "@/lib/capi/outages";
import type { Reader } from "@/lib/capi/reader";
import { webhooksIn } from "@/lib/capi/webhooks";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { unreadableKindsOf } from "@/lib/kube/sight";
import { duplicateControllers } from "@/lib/rules/duplicate-controllers";
import { storedVersionStale } from "@/lib/rules/stored-version-stale";
import { sightView } from "./management-cluster";
import { page, slice } from "./paging";
import { describeProvider } from "./provider";
import { OUTAGE_RULES, providersGlance } from "./providers-glance";
import { upgradeReadiness } from "./upgrade-readiness";

const PROVIDER_RULES = [...OUTAGE_RULES, duplicateControllers.id, storedVersionStale.id];

function report(diagnosis: DiagnosisResults, reader: Reader): ProviderReport {
  const { managementCluster, sight } = reader;
  const [installations, outages, webhooks] = [installationsIn(reader), outagesIn(reader), webhooksIn(reader)];
  const findings = diagnosis
    .findings()
    .filter((finding) => finding.managementCluster === managementCluster && PROVIDER_RULES.includes(finding.rule))
    .map(({ id, severity, summary, stale, object, remedies }) => ({ id, severity, summary, stale, object, remedies }));
  const providers = installations.map((found) => describeProvider(reader, found, { outages, webhooks, findings }));
  return {
    managementCluster,
    providers: providers.sort((a, b) => Number(b.state === "down") - Number(a.state === "down")),
    findings: findings.filter((finding) => !providers.some((provider) => provider.findings.includes(finding))),
    unreadableKinds: unreadableKindsOf(sight).map(({ kind, namespace, problem }) => ({
      kind,
      namespace,
      problem: problem?.message ?? "",
    })),
    notChecked: sightView(reader).notChecked,
    upgrade: upgradeReadiness(diagnosis, reader, installations, outages),
  };
}

type Sources = readonly { name: string }[];

const readersOf = (diagnosis: DiagnosisResults, sources: Sources, { managementCluster }: ProviderFilter): Reader[] =>
  sources
    .filter(({ name }) => (managementCluster ?? name) === name)
    .flatMap(({ name }) => diagnosis.reader(name) ?? []);

export function queryProviders(diagnosis: DiagnosisResults, sources: Sources, query: ProvidersQuery): ProvidersResult {
  const { rows, ...rest } = page(readersOf(diagnosis, sources, query), query);
  return { managementClusters: rows.map((reader) => report(diagnosis, reader)), ...rest };
}

/** Management clusters with an outage come first. */
export function providersView(
  diagnosis: DiagnosisResults,
  sources: Sources,
  request: ProviderFilter & { offset: number; limit: number },
): Slice<ProviderReport> {
  const readers = readersOf(diagnosis, sources, request);
  const down = readers.filter((reader) => providersGlance(diagnosis, reader).state === "down");
  const { rows, ...rest } = slice([...new Set([...down, ...readers])], request);
  return { rows: rows.map((reader) => report(diagnosis, reader)), ...rest };
}
