import type { FindingMark, ProviderHealth, Provider } from "@/lib/api/providers";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { imageTag } from "@/lib/capi/management/controllers";
import { isRunning, leaderOf, type Installation } from "@/lib/capi/management/installations";
import type { Outage } from "@/lib/capi/management/outages";
import { backendOf, type Webhook } from "@/lib/capi/management/webhooks";
import { groupById } from "@/lib/diagnosis/finding";
import { displayName, refTo } from "@/lib/kube/identity";
import { DEPLOYMENT } from "@/lib/kube/kinds";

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

interface Surroundings {
  outages: Outage[];
  webhooks: Webhook[];
  findings: FindingMark[];
  failing: string[];
}

export function describeProvider(
  reader: CacheReader,
  { name, inventory, controllers }: Installation,
  { outages, webhooks, findings, failing }: Surroundings,
): Provider {
  const refs = [...(inventory ? [inventory.ref] : []), ...controllers.map(({ ref }) => ref)];
  const ownWebhooks = byService(
    reader,
    webhooks.filter(({ provider }) => provider === name),
    failing,
  );
  const objects = [...refs.map(displayName), ...ownWebhooks.map(({ service }) => service)];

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
    findings: findings.filter(({ object }) => objects.includes(object)),
  };
}
