// What Cluster API's webhooks and Kubernetes' skew policy allow.
import { count, listNames } from "@/lib/api/words";
import { KUBELET_SKEW } from "@/lib/capi/analysis/preflight";
import type { Cluster } from "@/lib/capi/model/cluster";
import { ControlPlane } from "@/lib/capi/model/control-plane";
import { MachinePool, type MachineGroup } from "@/lib/capi/model/machine-group";
import {
  deferralOf,
  followsTopology,
  groupsOf,
  laggingVersionsOf,
  runningVersionsOf,
  wantedVersion,
} from "@/lib/capi/model/rollout";
import { ANNOTATION } from "@/lib/capi/names";
import { providerOf } from "@/lib/capi/providers";
import type { ProviderProfile } from "@/lib/capi/providers/provider";
import { differ, isBehind, isKubernetesVersion, minorOf, withoutSuffix } from "@/lib/capi/versions";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import { textAt, textsAt } from "@/lib/kube/fields";
import { nameOf, refTo, type ObjectRef } from "@/lib/kube/identity";
import { annotationOf, hasAnnotation } from "@/lib/kube/object";
import { failure, unchecked, warning, type Obstacle } from "./check";

const SKIP_VERSION_CHECK = "unsafe.topology.cluster.x-k8s.io/disable-update-version-check";

/** What the checks on a target version need to know of a cluster. */
interface VersionFacts {
  /** The version in the cluster's spec. */
  wanted?: string;
  /** The lowest version that the control plane runs. */
  running?: string;
  topology?: {
    /** Absent if the class cannot be seen. */
    class?: { ref: ObjectRef; versions: string[]; planExtension?: string };
    /** Whether the Cluster's webhook checks a change of the version. An annotation turns that off. */
    isGuarded: boolean;
    /** Why the last upgrade has not ended, by the measure of the Cluster's webhook. */
    unfinished?: string;
  };
  stepsThroughMinors?: boolean;
  suffix?: ProviderProfile["versionSuffix"];
  /** `follows`: the upgrade takes the group along in step with the control plane. */
  workers: { name: string; oldest?: string; newest?: string; follows: boolean }[];
}

function unfinishedIn(cluster: Cluster): string | undefined {
  const isElsewhere = (version: string | undefined) => differ(version, cluster.topologyVersion);
  const behind = groupsOf(cluster).filter(
    (group) =>
      followsTopology(cluster, group) &&
      ([group, ...group.machines].some(({ version }) => isElsewhere(version)) ||
        (group instanceof MachinePool && laggingVersionsOf(group).length > 0) ||
        (group instanceof ControlPlane && isBehind(group.runningVersion, group.version))),
  );
  if (behind.length > 0) return `has not reached ${listNames(behind.map(({ name }) => name))}`;
  const pending = annotationOf(cluster.object, ANNOTATION.pendingHooks)?.split(",");
  return pending?.includes("AfterClusterUpgrade") ? "still waits for the hook AfterClusterUpgrade" : undefined;
}

/** Whether a group's image runs an older kubelet than its Machines ask for, so that a new version in the spec need not change that. */
const hasOldKubelets = ({ machines }: MachineGroup): boolean =>
  machines.some(({ runningVersion, version }) => isBehind(runningVersion, version));

export function versionFactsOf(cluster: Cluster): VersionFacts {
  const classObject = cluster.clusterClass?.target?.object;
  const clusterClass = classObject && {
    ref: refTo(classObject),
    versions: textsAt(classObject, "spec.kubernetesVersions"),
    planExtension: textAt(classObject, "spec.upgrade.external.generateUpgradePlanExtension"),
  };
  const workers = groupsOf(cluster)
    .filter((group) => !(group instanceof ControlPlane) || hasOldKubelets(group))
    .map((group) => {
      const versions = [group.version ?? [], runningVersionsOf(group)].flat().sort(compareNaturally);
      const follows = followsTopology(cluster, group) && !deferralOf(cluster, group) && !hasOldKubelets(group);
      return { name: nameOf(group), oldest: versions[0], newest: versions.at(-1), follows };
    });
  const controlPlane = cluster.controlPlane?.target;
  const running = controlPlane?.runningVersion;
  const { stepsThroughMinors = [], versionSuffix } = controlPlane ? providerOf(controlPlane) : {};
  const isGuarded = !hasAnnotation(cluster.object, SKIP_VERSION_CHECK);
  return {
    wanted: wantedVersion(cluster) ?? running,
    running,
    topology: cluster.topologyVersion
      ? { class: clusterClass, isGuarded, unfinished: unfinishedIn(cluster) }
      : undefined,
    stepsThroughMinors: controlPlane && stepsThroughMinors.includes(controlPlane.kind),
    suffix: versionSuffix,
    workers,
  };
}

/** The webhook compares whole strings. A target without a patch stands for any. */
const isTarget = (version: string, to: string): boolean => version === to || version.startsWith(`${to}.`);

const minorsBetween = (from: string | undefined, to: string): number => (minorOf(to) ?? NaN) - (minorOf(from) ?? NaN);

const patchOf = (version: string): number => Number(/^v?\d+\.\d+\.(\d+)/.exec(version)?.[1]);

/** As in the webhook, a pre-release or a vendor's suffix does not count. */
function isOlder(to: string, than: string): boolean {
  const minors = minorsBetween(than, to);
  return minors < 0 || (minors === 0 && patchOf(to) < patchOf(than));
}

/**
 * The Cluster's webhook refuses any older version. A control plane's need not, which lets an earlier patch, or the
 * version that still runs, undo a bad upgrade. Kubernetes itself cannot go back a minor version.
 */
function downgrade(to: string, wanted: string, running: string, isGuarded = false): Obstacle | undefined {
  const refuse = (newer: string) => failure(`${to} is older than ${newer}, and a cluster cannot be downgraded`);
  if (isGuarded && isOlder(to, wanted)) return refuse(wanted);
  if (minorsBetween(running, to) < 0) return refuse(running);
  const newer = [wanted, running].find((version) => isOlder(to, version));
  return newer === undefined ? undefined : warning(`${to} is older than ${newer}`);
}

const ownNumbers = (version: string, to: string): Obstacle =>
  unchecked(`Its version, ${version}, is its distribution's own, and cannot be compared with ${to}`);

export function versionStep(facts: VersionFacts, to: string): Obstacle[] {
  const { wanted, running = wanted, topology, suffix } = facts;
  if (wanted === undefined || running === undefined || minorOf(wanted) === undefined)
    return [unchecked("The cluster names no Kubernetes version")];
  if (!isKubernetesVersion(wanted)) return [ownNumbers(wanted, to)];
  if (isTarget(wanted, to)) return [];
  if (suffix && !Number.isNaN(patchOf(to)) && !suffix.pattern.test(to))
    return [
      failure(
        `Its control plane refuses a version without its suffix. Use one such as ${withoutSuffix(to)}${suffix.example}`,
      ),
    ];
  const back = downgrade(to, wanted, running, topology?.isGuarded);
  if (back?.result === "failed") return [back];
  if (topology?.isGuarded && topology.unfinished)
    return [failure(`The version cannot be changed while the upgrade to ${wanted} ${topology.unfinished}`)];
  return [back ?? [], stepForward(isOlder(running, wanted) ? running : wanted, to, facts)].flat();
}

function stepForward(from: string, to: string, { topology, stepsThroughMinors }: VersionFacts): Obstacle[] {
  if (topology && !topology.class) return [unchecked("Its ClusterClass, which may limit the versions, cannot be seen")];

  const { ref, versions = [], planExtension } = topology?.class ?? {};
  // A class lists every minor version without a gap, so Cluster API can chain the steps to any that it lists.
  if (ref && versions.length > 0)
    return versions.some((listed) => isTarget(listed, to))
      ? []
      : [failure(`${nameOf(ref)} does not list ${to} in kubernetesVersions`, ref)];
  if (planExtension) return [unchecked(`The extension ${planExtension} decides which steps lead to ${to}`, ref)];
  // With a topology it is the Cluster's webhook that refuses, whatever the provider could do.
  return minorsBetween(from, to) > 1 && (topology?.isGuarded || !stepsThroughMinors)
    ? [failure(`${from} to ${to} skips a minor version. Upgrade to v1.${(minorOf(from) ?? 0) + 1} first`)]
    : [];
}

/** A topology takes its workers along, in a chained upgrade as often as the skew demands. Other groups stay. */
export const workerSkew = ({ workers, topology }: VersionFacts, to: string): Obstacle[] =>
  workers.flatMap(({ name, oldest, newest, follows }) => {
    if (newest && !isKubernetesVersion(newest)) return ownNumbers(newest, to);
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
