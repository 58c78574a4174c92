// What Cluster API's webhooks and Kubernetes' skew policy allow.
import { count, listNames } from "@/lib/api/words";
import { KUBELET_SKEW } from "@/lib/capi/analysis/preflight";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { ANNOTATION } from "@/lib/capi/names";
import { differ, isBehind, minorOf } from "@/lib/capi/versions";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import { textAt, textsAt } from "@/lib/kube/fields";
import { refTo, type ObjectRef } from "@/lib/kube/identity";
import { annotationOf } from "@/lib/kube/object";
import { deferralOf, followsTopology, groupsOf, nameOf, wantedVersion } from "@/lib/upgrades/groups";
import { failure, unchecked, warning, type Obstacle } from "./check";

/** What the checks on a target version need to know of a cluster. */
export interface VersionFacts {
  current?: string;
  topology?: {
    /** Absent if the class cannot be seen. */
    class?: { ref: ObjectRef; versions: string[]; planExtension?: string };
    /** Why the last upgrade has not ended, by the measure of the Cluster's webhook. */
    unfinished?: string;
  };
  workers: { name: string; oldest?: string; newest?: string; follows: boolean }[];
}

function unfinishedIn(cluster: Cluster): string | undefined {
  const isElsewhere = (version: string | undefined) => differ(version, cluster.topologyVersion);
  const behind = groupsOf(cluster).filter(
    (group) =>
      followsTopology(cluster, group) &&
      ([group, ...group.machines].some(({ version }) => isElsewhere(version)) ||
        (group instanceof ControlPlane && isBehind(group.runningVersion, group.version))),
  );
  if (behind.length > 0) return `has not reached ${listNames(behind.map(({ name }) => name))}`;
  const pending = annotationOf(cluster.object, ANNOTATION.pendingHooks)?.split(",");
  return pending?.includes("AfterClusterUpgrade") ? "still waits for the hook AfterClusterUpgrade" : undefined;
}

export function versionFactsOf(cluster: Cluster): VersionFacts {
  const classObject = cluster.clusterClass?.target?.object;
  const clusterClass = classObject && {
    ref: refTo(classObject),
    versions: textsAt(classObject, "spec.kubernetesVersions"),
    planExtension: textAt(classObject, "spec.upgrade.external.generateUpgradePlanExtension"),
  };
  const workers = groupsOf(cluster)
    .filter((group) => !(group instanceof ControlPlane))
    .map((group) => {
      const versions = [...new Set([group, ...group.machines].flatMap(({ version }) => version ?? []))].sort(
        compareNaturally,
      );
      const follows = followsTopology(cluster, group) && !deferralOf(cluster, group);
      return { name: nameOf(group), oldest: versions[0], newest: versions.at(-1), follows };
    });
  return {
    current: wantedVersion(cluster) ?? cluster.controlPlane?.target?.runningVersion,
    topology: cluster.topologyVersion ? { class: clusterClass, unfinished: unfinishedIn(cluster) } : undefined,
    workers,
  };
}

/** The webhook compares whole strings. A target without a patch stands for any. */
const isTarget = (version: string, to: string): boolean => version === to || version.startsWith(`${to}.`);

const minorsBetween = (from: string | undefined, to: string): number => (minorOf(to) ?? NaN) - (minorOf(from) ?? NaN);

export function versionStep({ current, topology }: VersionFacts, to: string): Obstacle[] {
  const minors = minorsBetween(current, to);
  if (current === undefined || Number.isNaN(minors)) return [unchecked("The cluster names no Kubernetes version")];
  if (isBehind(to, current)) return [failure(`${to} is older than ${current}, and a cluster cannot be downgraded`)];
  if (isTarget(current, to)) return [];
  if (topology?.unfinished)
    return [failure(`The version cannot be changed while the upgrade to ${current} ${topology.unfinished}`)];
  if (topology && !topology.class) return [unchecked("Its ClusterClass, which may limit the versions, cannot be seen")];

  const { ref, versions = [], planExtension } = topology?.class ?? {};
  // A class lists every minor version without a gap, so Cluster API can chain the steps to any that it lists.
  if (ref && versions.length > 0)
    return versions.some((listed) => isTarget(listed, to))
      ? []
      : [failure(`${nameOf(ref)} does not list ${to} in kubernetesVersions`, ref)];
  if (planExtension) return [unchecked(`The extension ${planExtension} decides which steps lead to ${to}`, ref)];
  return minors > 1
    ? [failure(`${current} to ${to} skips a minor version. Upgrade to v1.${(minorOf(current) ?? 0) + 1} first`)]
    : [];
}

/** A topology takes its workers along, in a chained upgrade as often as the skew demands. Other groups stay. */
export const workerSkew = ({ workers, topology }: VersionFacts, to: string): Obstacle[] =>
  workers.flatMap(({ name, oldest, newest, follows }) => {
    if (minorsBetween(newest, to) < 0)
      return failure(`${name} has ${newest}, and may not be newer than its control plane`);
    if (follows) return [];
    const behind = minorsBetween(oldest, to);
    if (Number.isNaN(behind)) return unchecked(`${name} names no Kubernetes version`);
    if (behind > KUBELET_SKEW)
      return failure(
        `${name} at ${oldest} would be ${behind} minor versions behind, and a kubelet may be ${KUBELET_SKEW}`,
      );
    // Without a topology, the workers are expected to be one behind until their own turn comes.
    return behind > (topology ? 0 : 1)
      ? warning(`${name} would stay at ${oldest}, ${count(behind, "minor version")} behind`)
      : [];
  });
