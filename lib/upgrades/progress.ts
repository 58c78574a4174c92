// What a pipeline waits for.
import type { ClusterSummary } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { Finding } from "@/lib/api/findings";
import type { ClusterProgress } from "@/lib/api/rollouts";
import { listNames } from "@/lib/api/words";
import { isAt, nodeVersionsOf } from "@/lib/capi/analysis/node-versions";
import type { Cluster } from "@/lib/capi/model/cluster";
import { groupsOf, runningVersionsOf, wantedVersion } from "@/lib/capi/model/rollout";
import { differ, isKubernetesVersion } from "@/lib/capi/versions";
import { modelOf } from "@/lib/diagnosis/cluster-model";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { nameOf } from "@/lib/kube/identity";
import { timestamp } from "@/lib/kube/time";
import { unreadable } from "@/lib/rules/unreadable";
import { whatIsUnapplied } from "./unapplied";
import { describeUpgrade, upgradeRows, type UpgradeContext } from "./upgrades";

type Judgement = Pick<ClusterProgress, "state" | "reason" | "dueAt"> & { findings?: Finding[] };

/** Why a cluster is not at a version. Undefined once the whole cluster has been asked for this version, and runs it. */
function whyNotAt(cluster: Cluster, to: string): string | undefined {
  const wanted = wantedVersion(cluster);
  if (wanted && !isKubernetesVersion(wanted)) return whatIsUnapplied(cluster);
  if (wanted === undefined || differ(wanted, to))
    return `Its spec asks for ${wanted ?? "no version"}, and not yet for ${to}`;
  const unapplied = whatIsUnapplied(cluster);
  const behind = nodeVersionsOf(cluster).find((group) => !isAt(group, to));
  if (unapplied || !behind) return unapplied;
  const { name, asked } = behind;
  return differ(asked, to)
    ? `${name} asks for ${asked}, and not yet for ${to}`
    : `${name} still runs another version than ${to}`;
}

/** The one check of `wait` that may be impossible to make. */
export const NODE_VERSIONS = "node-versions";

/** A provider may replace a pool's servers without a sign in any object. It never gives one, so waiting would not help. */
function whyUnchecked(cluster: Cluster, to: string | undefined): string | undefined {
  const wanted = wantedVersion(cluster);
  if (to && wanted && !isKubernetesVersion(wanted))
    return `Its version, ${wanted}, is its distribution's own, and cannot be compared with ${to}`;
  const silent = groupsOf(cluster).filter((group) => group.desired !== 0 && runningVersionsOf(group).length === 0);
  return silent.length > 0 ? `Nothing reports the version that runs in ${listNames(silent.map(nameOf))}` : undefined;
}

function judge(
  diagnosis: DiagnosisResults,
  summary: ClusterSummary,
  to: string | undefined,
  accepted: readonly string[],
): Judgement {
  // That Refloat cannot read something says nothing about the cluster. Nor does a repaired fault whose finding has yet to close.
  const findings = diagnosis
    .findingsOf(summary)
    .filter((it) => isBlocking(it) && !it.stale && !it.clearedAt && it.rule !== unreadable.id);
  const reason = summary.reason ?? "";
  if (findings[0] || summary.state === "stuck")
    return { state: "stuck", reason: findings[0]?.summary ?? reason, findings };

  const cluster = modelOf(diagnosis, summary);
  if (summary.state === "unknown" || !cluster)
    return { state: "unknown", reason: reason || "The Cluster cannot be read" };
  if (summary.state === "paused" || summary.dueAt) return { state: "changing", reason, dueAt: summary.dueAt };

  // The model is read afresh, because the diagnosis may be a moment behind it.
  const unapplied = to === undefined ? whatIsUnapplied(cluster) : whyNotAt(cluster, to);
  if (unapplied || summary.state !== "healthy") return { state: "changing", reason: unapplied ?? reason };
  const unchecked = whyUnchecked(cluster, to);
  return {
    state: unchecked && !accepted.includes(NODE_VERSIONS) ? "unchecked" : "settled",
    reason: `The controllers have applied its spec, and it is healthy${unchecked ? `. ${unchecked}` : ""}`,
  };
}

export function progressOfCluster(
  context: UpgradeContext,
  summary: ClusterSummary,
  isDump: boolean,
  to?: string,
  accepted: readonly string[] = [],
): ClusterProgress {
  const { managementCluster, namespace, name } = summary;
  const judged = judge(context.diagnosis, summary, to, accepted);
  const [row] = upgradeRows(context, [summary]).filter(({ phase }) => phase !== "done");
  return {
    cluster: `${namespace}/${name}`,
    managementCluster,
    at: timestamp(context.timeIn(managementCluster)),
    findings: [],
    ...judged,
    ...(isDump &&
      ["settled", "unchecked"].includes(judged.state) && {
        state: "unknown",
        reason: "It was healthy when the dump was made",
      }),
    isDump,
    upgrade: row && describeUpgrade(context, row),
  };
}
