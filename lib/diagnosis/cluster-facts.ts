import type { ClusterSummary } from "@/lib/api/clusters";
import { listNames } from "@/lib/api/words";
import { kindsOf, servingKindsOf } from "@/lib/capi/analysis/cluster-kinds";
import { describeGap, gapsOf } from "@/lib/capi/analysis/gaps";
import { settledSince } from "@/lib/capi/analysis/health";
import { nodeVersionsOf, oldestWorkerVersion, type NodeVersions } from "@/lib/capi/analysis/node-versions";
import { rolloutsOf, type RolloutFacts } from "@/lib/capi/analysis/rollouts";
import { serviceOf, type Service } from "@/lib/capi/analysis/service-level";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import type { Cluster } from "@/lib/capi/model/cluster";
import { pauseOf } from "@/lib/capi/model/pause";
import { wantedVersion } from "@/lib/capi/model/rollout";
import { providerName } from "@/lib/capi/providers";
import { differ, isBehind } from "@/lib/capi/versions";
import type { GroupKind } from "@/lib/kube/identity";
import { earliest } from "@/lib/kube/time";

interface Remark {
  reason: string;
  since?: number;
}

/** What is kept of a cluster's model once its rules have run. */
export interface ClusterFacts {
  profile: Omit<ClusterSummary, "state" | "since" | "reason" | "dueAt" | "severity">;
  kinds: GroupKind[];
  servingKinds: GroupKind[];
  /** What it takes to reach its workload cluster, and to tell it from an earlier one of its name. */
  workload: Pick<Cluster, "endpoint" | "endpointPort"> & { uid?: string };
  unseen?: Remark;
  paused?: Remark;
  unsettled?: Remark;
  readySince?: number;
  rollouts: RolloutFacts[];
  nodes: NodeVersions[];
  service: Service;
  certificatesExpireAt?: number;
}

function profileOf(cluster: Cluster, nodes: NodeVersions[]): ClusterFacts["profile"] {
  const { managementCluster, namespace, name, workerGroups, infrastructure } = cluster;
  const controlPlane = cluster.controlPlane?.target;
  const target = wantedVersion(cluster);
  const version = controlPlane?.runningVersion ?? controlPlane?.machines[0]?.version ?? target;
  const isReached = !(controlPlane?.isManaged ? isBehind : differ)(version, target);
  const oldest = oldestWorkerVersion(nodes);
  const total = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);
  return {
    managementCluster,
    namespace,
    name,
    infrastructure: infrastructure && providerName(infrastructure.ref),
    controlPlaneProvider: cluster.controlPlane && providerName(cluster.controlPlane.ref),
    version,
    targetVersion: isReached ? undefined : target,
    workerVersion: differ(oldest, version) ? oldest : undefined,
    controlPlane:
      controlPlane?.desired === undefined ? undefined : { ready: controlPlane.ready, desired: controlPlane.desired },
    workers: {
      ready: total(workerGroups.map(({ ready }) => ready)),
      desired: total(workerGroups.map(({ desired = 0 }) => desired)),
    },
    labels: cluster.object.metadata.labels ?? {},
  };
}

function unseenIn(cluster: Cluster, kinds: GroupKind[]): Remark | undefined {
  const names = (list: GroupKind[]) => listNames(list.map(({ kind }) => kind));
  const unreadable = kinds.filter((kind) => cluster.reader.visibility(kind, cluster.namespace) === "unreadable");
  if (unreadable.length > 0) return { reason: `${names(unreadable)} cannot be read just now` };
  const gaps = gapsOf(cluster);
  const unlisted = gaps.flatMap((gap) => (gap.type === "unlisted" ? gap.kind : []));
  if (unlisted.length > 0) return { reason: `No ${names(unlisted)} is visible` };
  return gaps[0] && { reason: describeGap(gaps[0]) };
}

function unsettledIn(cluster: Cluster): Remark | undefined {
  const troubles = troublesOf(cluster);
  const [first] = troubles;
  if (!first) return undefined;
  const rolling = cluster.groups.find((group) => group.isRollingOut && !group.isRolloutHeld);
  const since = earliest(troubles.map(({ health, since }) => health.since ?? since));
  if (cluster.isDeleting) return { reason: "Being deleted", since: cluster.deletingSince };
  if (!cluster.isInitialized) return { reason: "Being provisioned", since: cluster.createdAt };
  if (rolling) return { reason: `Rolling out ${rolling.name}`, since: rolling.rolloutSince ?? since };
  return { reason: `${first.resource.kind} ${first.resource.name}: ${first.health.label}`, since };
}

export function factsOf(cluster: Cluster): ClusterFacts {
  const kinds = kindsOf(cluster);
  const pause = pauseOf(cluster);
  const nodes = nodeVersionsOf(cluster);
  return {
    profile: profileOf(cluster, nodes),
    kinds,
    servingKinds: servingKindsOf(cluster),
    workload: { endpoint: cluster.endpoint, endpointPort: cluster.endpointPort, uid: cluster.object.metadata.uid },
    unseen: unseenIn(cluster, kinds),
    paused: pause && { reason: pause.manager ? `Paused by ${pause.manager}` : "Paused", since: pause.since },
    unsettled: unsettledIn(cluster),
    readySince: settledSince(cluster),
    rollouts: rolloutsOf(cluster),
    nodes,
    service: serviceOf(cluster),
    certificatesExpireAt: cluster.controlPlane?.target?.certificatesExpireAt,
  };
}
