import { errorsOn, isUntouched } from "@/lib/capi/analysis/provider-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { isNormal, type Resource } from "@/lib/capi/model/resource";
import { providerOf } from "@/lib/capi/providers";
import { isTrue } from "@/lib/kube/conditions";
import { latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { citeWarnings, severityOn } from "./wording";

function detectOnResource(cluster: Cluster, top: Resource | undefined, since: number | undefined): Detection[] {
  // Other rules report an object that has an error, or that no controller has reconciled.
  if (!top || isUntouched(top) || top.subtree.some((resource) => errorsOn(resource).length > 0)) return [];
  const holder = top.subtree.findLast(({ isProvisioned }) => !isProvisioned) ?? top;
  const isServer = top.parent instanceof Machine;
  const { advice = {}, slowness } = providerOf(top);
  const abnormal = holder.conditions.filter((condition) => !isNormal(condition));
  const silence = holder.object.status
    ? "is not ready, and reports no error"
    : "has no status, so its provider gave up before it wrote one";
  return [
    {
      object: holder,
      groupKey: isServer ? holder.kind : undefined,
      since: latest([since, top.createdAt]),
      unblockedAt: cluster.resumedAt,
      waiting: isServer ? "Waiting for a server to come up" : `Waiting for the ${holder.kind} to become ready`,
      slowness: slowness?.provisioning ?? 1,
      severity: severityOn(holder),
      summary: isServer
        ? {
            one: "A server does not come up, and nothing reports an error",
            many: "{n} servers do not come up, and nothing reports an error",
          }
        : `The ${holder.kind} does not become ready, and nothing reports an error`,
      evidence: [
        cite(holder, `${holder.kind} ${holder.name} ${silence}`),
        ...citeConditions(holder, abnormal),
        ...citeWarnings(cluster, top.subtree),
      ],
      advice:
        (isServer ? advice.serverStalled : advice.infrastructureStalled) ??
        "Read the provider's log for this object: some errors appear nowhere else. Check that what its spec names exists, and that there is capacity for it.",
    },
  ];
}

const awaitsServer = (machine: Machine): boolean =>
  !machine.isDeleting &&
  machine.hasBootstrapData &&
  !machine.hasInfrastructure &&
  !machine.conditionsOf("InfrastructureReady").some(isTrue);

function firstUnready(cluster: Cluster): Resource | undefined {
  const infrastructure = cluster.infrastructure?.target;
  const controlPlane = cluster.controlPlane?.target;
  // The infrastructure object of a managed cluster only waits for the control plane's address.
  if (controlPlane?.isManaged && !controlPlane.isProvisioned && !cluster.isInitialized) return controlPlane;
  return cluster.hasInfrastructure || infrastructure?.isProvisioned ? undefined : infrastructure;
}

export const provisioningStalled = defineRule({
  id: "provisioning-stalled",
  scope: "cluster",
  severity: "warning",
  category: "provisioning",
  explains: ["provisioning-stalled", "bootstrap-stalled", "node-not-joined", "loop", "generic"],
  patience: minutes(30),
  hasRecovered: ({ hasInfrastructure }) => hasInfrastructure,
  detect(cluster) {
    if (cluster.isDeleting) return [];
    const pools = cluster.pools.filter(
      (pool) =>
        !pool.isDeleting &&
        pool.hasBootstrapData &&
        cluster.isInitialized &&
        pool.instances === 0 &&
        !pool.infrastructure?.target?.isProvisioned,
    );
    return [
      ...detectOnResource(cluster, firstUnready(cluster), cluster.createdAt),
      ...cluster.machines
        .filter(awaitsServer)
        .flatMap((machine) => detectOnResource(cluster, machine.infrastructure?.target, machine.bootstrappedAt)),
      ...pools.flatMap((pool) =>
        detectOnResource(cluster, pool.infrastructure?.target, latest([pool.lastProgress, cluster.initializedAt])),
      ),
    ];
  },
});
