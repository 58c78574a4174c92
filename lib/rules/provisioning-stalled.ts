import { isUntouched } from "@/lib/capi/analysis/provider-errors";
import { hasMessage, reportsError } from "@/lib/capi/analysis/status-errors";
import { AddressClaim } from "@/lib/capi/model/address-claim";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import { isNormal } from "@/lib/capi/model/polarity";
import type { Resource } from "@/lib/capi/model/resource";
import { providerOf } from "@/lib/capi/providers";
import { isTrue, timesOf, type Condition } from "@/lib/kube/conditions";
import { textAt } from "@/lib/kube/fields";
import { latest, minutes } from "@/lib/kube/time";
import { howToReadLog, loggedErrorsIn, logStateOf, type LogState } from "./logs";
import { cite, citeConditions, defineRule, type Detection } from "./rule";
import { citeWarnings } from "./wording";

/** By what the provider's log says, when the status and the Events say nothing. */
const SILENCES = {
  clean: ", and nothing reports an error",
  unread: ": the reason is not in its status, and the log was not read",
  "has-errors": "",
};

const AWAITS_ADDRESS = /Waiting(?:For| for )(?:Static)?(?:IP|Address|an? (?:IP|address))/;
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

/** Cluster API takes a server as provisioned only once it has both. */
function lacksProviderId(server: Resource, since: number | undefined): Detection {
  const { kind, name } = server;
  return {
    object: server,
    groupKey: `${kind} providerID`,
    since: latest([since, ...timesOf(server.conditions)]),
    waiting: "Waiting for a server's providerID",
    slowness: QUICK_STEP,
    summary: {
      one: "A server is ready, but has no providerID",
      many: "{n} servers are ready, but have no providerID",
    },
    evidence: [cite(server, `${kind} ${name} is ready, and its spec.providerID is empty`)],
    advice:
      "The Machine waits for that field, and a provider may never write it again. Find out what removed it, such as a GitOps tool or a restore. Set it to the providerID of the server's Node, or replace the Machine.",
  };
}

function adviceOn(top: Resource, conditions: Condition[], log: LogState["state"]): string {
  if (conditions.some(({ reason, message }) => AWAITS_ADDRESS.test(`${reason} ${message}`)))
    return "It waits for an address. Check that its network has DHCP or an address pool, and that its image runs the guest agent that reports the address.";
  if (log === "has-errors") return "Repair the cause in the logged error.";
  const { advice = {} } = providerOf(top);
  return (
    (top.parent instanceof Machine ? advice.serverStalled : advice.infrastructureStalled) ??
    "Read the provider's log for this object: some errors appear nowhere else. Check that what its spec names exists."
  );
}

function detectOnResource(cluster: Cluster, top: Resource | undefined, since: number | undefined): Detection[] {
  // Other rules report an object that has an error, or that no controller has reconciled.
  if (!top || isUntouched(top) || top.subtree.some(reportsError)) return [];
  const holder = top.subtree.findLast(isUnfinished) ?? top;
  const isServer = top.parent instanceof Machine;
  if (isServer && top.isProvisioned && !textAt(top.object, "spec.providerID")) return [lacksProviderId(top, since)];
  const { slowness } = providerOf(top);
  const others = top.subtree.filter((resource) => resource !== holder && abnormalOf(resource).some(hasMessage));
  const warnings = citeWarnings(cluster, top.subtree);
  const isSilent = warnings.length === 0 && others.length === 0 && !abnormalOf(holder).some(hasMessage);
  const log = logStateOf(cluster, top, holder);
  const silence = isSilent ? SILENCES[log.state] : "";
  const step = providerOf(holder).stalledStep?.(holder.object);
  const unread = log.state === "unread" ? howToReadLog(cluster, holder) : { evidence: [] };
  const state = cite(holder, `${holder.kind} ${holder.name} ${stateOf(holder, isSilent)}`);
  const reported = [holder, ...others].flatMap((resource) => citeConditions(resource, abnormalOf(resource)));
  return [
    {
      object: holder,
      groupKey: isServer ? holder.kind : undefined,
      since: latest([since, top.createdAt]),
      waiting: isServer ? "Waiting for a server to come up" : `Waiting for the ${holder.kind} to become ready`,
      slowness: step ? QUICK_STEP : (slowness?.provisioning ?? 1),
      summary: isServer
        ? { one: `A server does not come up${silence}`, many: "{n} servers do not come up" }
        : `The ${holder.kind} does not become ready${silence}`,
      evidence: [
        ...loggedErrorsIn(log),
        ...warnings,
        ...(isSilent ? [state, ...reported] : [...reported, state]),
        ...(step ? [cite(holder, step.detail)] : []),
        ...(log.state === "has-errors" ? [] : log.evidence),
        ...unread.evidence,
      ],
      commands: unread.commands,
      advice: step?.advice ?? adviceOn(top, top.subtree.flatMap(abnormalOf), log.state),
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
        pool.unreadyInstances.length === 0 &&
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
