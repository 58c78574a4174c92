import type { ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { FindingMark, Provider, ProviderHealth, ProviderReport } from "@/lib/api/providers";
import type { ProvidersGlance } from "@/lib/api/views";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { controllersIn, imageTag, providerOfKind, whyProvidersUnseen } from "@/lib/capi/management/controllers";
import { installationsIn, isRunning, leaderOf, type Installation } from "@/lib/capi/management/installations";
import { outagesIn, type Outage } from "@/lib/capi/management/outages";
import { backendOf, webhooksIn, type Webhook } from "@/lib/capi/management/webhooks";
import { isCapiGroup } from "@/lib/capi/names";
import { isA, type Fault } from "@/lib/diagnosis/fault";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/kube/group-by";
import { displayName, objectKey, perKind, refTo } from "@/lib/kube/identity";
import { DEPLOYMENT } from "@/lib/kube/kinds";
import { derived } from "@/lib/kube/memoize";
import { pick } from "@/lib/kube/pick";
import { unreadableKindsOf } from "@/lib/kube/sync-status";
import { providerDown } from "@/lib/rules/provider-down";
import { webhookDown } from "@/lib/rules/webhook-down";
import { syncStatusView } from "@/server/fleet/sync-view";
import { upgradeReadiness } from "./upgrade-readiness";

const OUTAGE_RULES: string[] = [providerDown.id, webhookDown.id];

/** Once for each epoch, because every change in the fleet asks again, and a change of status cannot alter the answer. */
const areUnseen = derived((_epoch: object, reader: CacheReader) => whyProvidersUnseen(reader) !== undefined);

/** Once for each list of faults, because the management cluster's rules run again whenever a Deployment changes. */
const stoppedIn = derived((_faults: readonly Fault[], reader: CacheReader) =>
  controllersIn(reader).flatMap((it) => (isRunning(it) ? [] : objectKey(it.ref))),
);

const webhooksDownIn = derived((findings: readonly Finding[]) =>
  findings.filter(({ rule }) => rule === webhookDown.id),
);

/** Every page shows this, so it reuses the outages that the rules detected, including those still pending. */
export function providersGlance(diagnosis: DiagnosisResults, reader: CacheReader): ProvidersGlance {
  const faults = diagnosis.management(reader.managementCluster)?.faults ?? [];
  const causes = faults.filter(({ rule }) => OUTAGE_RULES.includes(rule)).map(({ ownerChain }) => ownerChain[0]);
  // A webhook that looks up is known to fail only from the clusters that it holds up.
  const failing = webhooksDownIn(diagnosis.findings())
    .filter(({ managementCluster }) => managementCluster === reader.managementCluster)
    .filter(({ id }) => !faults.some((fault) => fault.id === id)).length;
  if (causes.length + failing === 0) {
    const isSeen = diagnosis.hasDiagnosed(reader.managementCluster) && !areUnseen(reader.epoch, reader);
    return { state: isSeen ? "running" : "unknown", providersDown: 0, webhooksDown: 0 };
  }
  const stopped = stoppedIn(faults, reader);
  const providersDown = causes.filter((ref) => isCapiGroup(ref.group) || stopped.includes(objectKey(ref))).length;
  return { state: "down", providersDown, webhooksDown: causes.length - providersDown + failing };
}

const BACKENDS = { ready: "running", "no-endpoints": "down", missing: "down", unknown: "unknown" } as const;

/** `failing`: the objects behind webhooks that the API server fails to call. */
function byService(reader: CacheReader, webhooks: Webhook[], failing: string[]): Provider["webhooks"] {
  const groups = groupById(webhooks, ({ service }) => (service ? displayName(service) : ""));
  return [...groups].map(([name, group]) => {
    const [{ service }] = group;
    const { state = "unknown", deployment } = service ? backendOf(reader, service) : {};
    const fails = failing.includes(deployment ? displayName(refTo(deployment)) : name);
    return {
      service: name || undefined,
      types: [...new Set(group.map(({ type }) => type))],
      state: fails || group.some(({ problem }) => problem) ? "down" : BACKENDS[state],
    };
  });
}

const NAMED_CLUSTERS = 50;

/** By provider, the clusters that use an object of one of its kinds. */
function dependentsIn(diagnosis: DiagnosisResults, reader: CacheReader): Map<string, ClusterSummary[]> {
  const providerOf = perKind((kind) => providerOfKind(reader, kind) ?? "");
  const dependents = new Map<string, ClusterSummary[]>();
  for (const cluster of diagnosis.clusters()) {
    if (cluster.managementCluster !== reader.managementCluster) continue;
    const { kinds = [], servingKinds = [] } = diagnosis.cluster(cluster)?.facts ?? {};
    for (const kind of [...kinds, ...servingKinds]) {
      const provider = providerOf(kind);
      const clusters = dependents.get(provider);
      if (!clusters) dependents.set(provider, [cluster]);
      else if (clusters.at(-1) !== cluster) clusters.push(cluster);
    }
  }
  return dependents;
}

interface Surroundings {
  dependents: Map<string, ClusterSummary[]>;
  outages: Outage[];
  webhooks: Webhook[];
  findings: FindingMark[];
  failing: string[];
}

function describeProvider(
  reader: CacheReader,
  { name, inventory, controllers }: Installation,
  { dependents, outages, webhooks, findings, failing }: Surroundings,
): Provider {
  const refs = [...(inventory ? [inventory.ref] : []), ...controllers.map(({ ref }) => ref)];
  const ownWebhooks = byService(
    reader,
    webhooks.filter(({ provider }) => provider === name),
    failing,
  );
  const objects = [...refs.map(displayName), ...ownWebhooks.map(({ service }) => service)];
  const clusters = dependents.get(name) ?? [];

  function health(): ProviderHealth {
    if (refs.some(({ namespace }) => reader.visibility(DEPLOYMENT, namespace) !== "listed")) return "unknown";
    const isDown =
      outages.some(({ installation }) => installation?.name === name) ||
      ownWebhooks.some(({ state }) => state === "down");
    return !isDown && controllers.some(isRunning) ? "running" : "down";
  }

  return {
    managementCluster: reader.managementCluster,
    namespace: refs[0]?.namespace ?? "",
    name,
    version: inventory?.version,
    state: health(),
    deployments: controllers.map((controller) => {
      const { ref, image, desired, available, electsLeader } = controller;
      const leader = leaderOf(reader, controller)?.metadata.name;
      return { object: displayName(ref), imageTag: imageTag(image), desired, available, electsLeader, leader };
    }),
    webhooks: ownWebhooks,
    clusters: clusters.slice(0, NAMED_CLUSTERS).map((cluster) => `${cluster.namespace}/${cluster.name}`),
    clusterCount: clusters.length,
    findings: findings.filter(({ object }) => objects.includes(object)),
  };
}

export function providerReport(diagnosis: DiagnosisResults, reader: CacheReader): ProviderReport {
  const { managementCluster, syncStatus } = reader;
  const [installations, outages, webhooks] = [installationsIn(reader), outagesIn(reader), webhooksIn(reader)];
  const open = diagnosis
    .findings()
    .filter((finding) => finding.managementCluster === managementCluster && isA("provider", finding));
  const failing = open.filter(({ rule }) => rule === webhookDown.id).map(({ object }) => object);
  const findings = open.map((it) => pick(it, "id", "severity", "summary", "stale", "object", "remedies"));
  const dependents = dependentsIn(diagnosis, reader);
  const providers = installations.map((found) =>
    describeProvider(reader, found, { dependents, outages, webhooks, findings, failing }),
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
    upgrade: upgradeReadiness(diagnosis, reader, { installations, outages }),
  };
}
