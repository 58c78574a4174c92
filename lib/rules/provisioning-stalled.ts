import { isUntouched } from "@/lib/capi/analysis/provider-errors";
import { hasMessage, reportsError } from "@/lib/capi/analysis/status-errors";
import { AddressClaim } from "@/lib/capi/model/address-claim";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { isNormal } from "@/lib/capi/model/polarity";
import type { Resource } from "@/lib/capi/model/resource";
import { providerOf } from "@/lib/capi/providers";
import { isTrue, type Condition } from "@/lib/kube/conditions";
import { latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { citeWarnings, severityOn } from "./wording";
import { logStateOf } from "./logs";

/** By what the provider's log says, when the status and the Events say nothing. */
const SILENCES = {
  clean: ", and nothing reports an error",
  unread: ": the reason is not in its status, and the log was not read",
  "has-errors": ", and its provider has logged an error",
};
/** The share of the patience that is given to a step that takes only moments. */
const QUICK_STEP = 1 / 3;

const abnormalOf = ({ conditions }: Resource): Condition[] => conditions.filter((condition) => !isNormal(condition));

/** Many objects below a server never have a status or a ready flag, so the lack of one proves nothing. */
function isUnfinished(resource: Resource): boolean {
  const { parent, kind, isProvisioned } = resource;
  if (isProvisioned !== undefined) return !isProvisioned;
  return abnormalOf(resource).length > 0 || (!!parent && providerOf(parent).createsBelow?.[parent.kind]?.kind === kind);
}

function stateOf(holder: Resource, isSilent: boolean): string {
  if (holder instanceof AddressClaim) return "has not been given an address";
  if (!holder.object.status) return "has no status";
  return isSilent ? "is not ready, and reports no error" : "is not ready";
}

function detectOnResource(cluster: Cluster, top: Resource | undefined, since: number | undefined): Detection[] {
  // Other rules report an object that has an error, or that no controller has reconciled.
  if (!top || isUntouched(top) || top.subtree.some(reportsError)) return [];
  const holder = top.subtree.findLast(isUnfinished) ?? top;
  const isServer = top.parent instanceof Machine;
  const { advice = {}, slowness } = providerOf(top);
  const others = top.subtree.filter((resource) => resource !== holder && abnormalOf(resource).some(hasMessage));
  const warnings = citeWarnings(cluster, top.subtree);
  const isSilent = warnings.length === 0 && others.length === 0 && !abnormalOf(holder).some(hasMessage);
  const log = logStateOf(cluster, top, holder);
  const silence = isSilent ? SILENCES[log.state] : "";
  const step = providerOf(holder).stalledStep?.(holder.object);
  return [
    {
      object: holder,
      groupKey: isServer ? holder.kind : undefined,
      since: latest([since, top.createdAt]),
      unblockedAt: cluster.resumedAt,
      waiting: isServer ? "Waiting for a server to come up" : `Waiting for the ${holder.kind} to become ready`,
      slowness: step ? QUICK_STEP : (slowness?.provisioning ?? 1),
      severity: severityOn(holder),
      summary: isServer
        ? { one: `A server does not come up${silence}`, many: "{n} servers do not come up" }
        : `The ${holder.kind} does not become ready${silence}`,
      evidence: [
        cite(holder, `${holder.kind} ${holder.name} ${stateOf(holder, isSilent)}`),
        ...[holder, ...others].flatMap((resource) => citeConditions(resource, abnormalOf(resource))),
        ...(step ? [cite(holder, step.detail)] : []),
        ...warnings,
        ...log.evidence,
      ],
      advice:
        step?.advice ??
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
