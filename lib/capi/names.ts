// Cluster API's kinds, labels and annotations.
import { parseDisplayName, type GroupKind } from "@/lib/kube/identity";

export const CAPI_GROUP = "cluster.x-k8s.io";
export const INFRASTRUCTURE_GROUP = `infrastructure.${CAPI_GROUP}`;

export const isCapiGroup = (group: string): boolean => group === CAPI_GROUP || group.endsWith(`.${CAPI_GROUP}`);

const core = (kind: string): GroupKind => ({ group: CAPI_GROUP, kind });

export const CLUSTER = core("Cluster");
export const CLUSTER_CLASS = core("ClusterClass");
export const MACHINE = core("Machine");
export const MACHINE_SET = core("MachineSet");
export const MACHINE_DEPLOYMENT = core("MachineDeployment");
export const MACHINE_POOL = core("MachinePool");
export const MACHINE_HEALTH_CHECK = core("MachineHealthCheck");
export const MACHINE_DRAIN_RULE = core("MachineDrainRule");
export const ADDONS_GROUP = `addons.${CAPI_GROUP}`;
export const RESOURCE_SET: GroupKind = { group: ADDONS_GROUP, kind: "ClusterResourceSet" };
export const RESOURCE_SET_BINDING: GroupKind = { group: ADDONS_GROUP, kind: "ClusterResourceSetBinding" };
export const HELM_CHART: GroupKind = { group: ADDONS_GROUP, kind: "HelmChartProxy" };
export const ADDRESS_CLAIM: GroupKind = { group: `ipam.${CAPI_GROUP}`, kind: "IPAddressClaim" };
/** clusterctl's inventory entry for an installed provider. */
export const PROVIDER: GroupKind = { group: "clusterctl.cluster.x-k8s.io", kind: "Provider" };

export const LABEL = {
  clusterName: "cluster.x-k8s.io/cluster-name",
  controlPlane: "cluster.x-k8s.io/control-plane",
  deploymentName: "cluster.x-k8s.io/deployment-name",
  /** On a Pod of a workload cluster. */
  drain: "cluster.x-k8s.io/drain",
  etcdCluster: "cluster.x-k8s.io/etcd-cluster",
  provider: "cluster.x-k8s.io/provider",
  watchFilter: "cluster.x-k8s.io/watch-filter",
  topologyOwned: "topology.cluster.x-k8s.io/owned",
  topologyDeploymentName: "topology.cluster.x-k8s.io/deployment-name",
  topologyPoolName: "topology.cluster.x-k8s.io/pool-name",
  move: "clusterctl.cluster.x-k8s.io/move",
  moveHierarchy: "clusterctl.cluster.x-k8s.io/move-hierarchy",
  clusterctl: "clusterctl.cluster.x-k8s.io",
} as const;

export const ANNOTATION = {
  paused: "cluster.x-k8s.io/paused",
  deleteMachine: "cluster.x-k8s.io/delete-machine",
  managedBy: "cluster.x-k8s.io/managed-by",
  replicasManagedBy: "cluster.x-k8s.io/replicas-managed-by",
  autoscalerMinSize: "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size",
  skipRemediation: "cluster.x-k8s.io/skip-remediation",
  disableMachineCreate: "cluster.x-k8s.io/disable-machine-create",
  skipPreflightChecks: "machineset.cluster.x-k8s.io/skip-preflight-checks",
  upgradeStep: "topology.internal.cluster.x-k8s.io/upgrade-step",
  upgradeConcurrency: "topology.cluster.x-k8s.io/upgrade-concurrency",
  deferUpgrade: "topology.cluster.x-k8s.io/defer-upgrade",
  holdUpgradeSequence: "topology.cluster.x-k8s.io/hold-upgrade-sequence",
  beforeUpgradeHook: "before-upgrade.hook.cluster.cluster.x-k8s.io",
  pendingHooks: "runtime.cluster.x-k8s.io/pending-hooks",
  clonedFromName: "cluster.x-k8s.io/cloned-from-name",
  skipDrain: "machine.cluster.x-k8s.io/exclude-node-draining",
  skipVolumeWait: "machine.cluster.x-k8s.io/exclude-wait-for-node-volume-detach",
  preDrainHook: "pre-drain.delete.hook.machine.cluster.x-k8s.io",
  preTerminateHook: "pre-terminate.delete.hook.machine.cluster.x-k8s.io",
  remediationInProgress: "controlplane.cluster.x-k8s.io/remediation-in-progress",
  blockMove: "clusterctl.cluster.x-k8s.io/block-move",
  deleteForMove: "clusterctl.cluster.x-k8s.io/delete-for-move",
} as const;

/** Refloat reads these kinds only where they make up a provider. */
const PROVIDER_KIND = /^(Deployment|Pod|Service|EndpointSlice|Lease|\w*Provider)$/;

/** In place of a namespace: what belongs to the management cluster as a whole. */
export const SHARED = "";

/** The namespace whose tenant an object belongs to. A provider serves all tenants, whatever namespace it runs in. */
export function homeOf(object: string): string {
  const named = parseDisplayName(object);
  return named && !PROVIDER_KIND.test(named.kind) ? named.namespace : SHARED;
}
