// What a pipeline waits for.
import type { ClusterSummary } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { ClusterProgress } from "@/lib/api/upgrades";
import { isBlocking } from "@/lib/api/vocabulary";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { differ } from "@/lib/capi/versions";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { timestamp } from "@/lib/kube/time";
import { unreadable } from "@/lib/rules/unreadable";
import { followsTopology, groupsOf, nameOf, wantedVersion } from "./groups";
import { whatIsUnapplied } from "./unapplied";
import { describeUpgrade, upgradeRows, type UpgradeContext } from "./upgrades";

type Judgement = Pick<ClusterProgress, "state" | "reason"> & { findings?: Finding[] };

function judge(diagnosis: DiagnosisResults, summary: ClusterSummary, to: string | undefined): Judgement {
  // That Refloat cannot read something says nothing about the cluster.
  const findings = diagnosis
    .findingsOf(summary)
    .filter((it) => isBlocking(it) && !it.stale && it.rule !== unreadable.id);
  const reason = summary.reason ?? "";
  if (findings[0] || summary.state === "stuck")
    return { state: "stuck", reason: findings[0]?.summary ?? reason, findings };

  const reader = diagnosis.reader(summary.managementCluster);
  const cluster = reader && readCluster(reader, summary.namespace, summary.name);
  if (summary.state === "unknown" || !cluster)
    return { state: "unknown", reason: reason || "The Cluster cannot be read" };
  if (summary.state === "paused") return { state: "changing", reason };

  const wanted = wantedVersion(cluster);
  if (to !== undefined && (wanted === undefined || differ(wanted, to)))
    return { state: "changing", reason: `Its spec asks for ${wanted ?? "no version"}, and not yet for ${to}` };
  const staying =
    to === undefined
      ? undefined
      : groupsOf(cluster).find((group) => !followsTopology(cluster, group) && differ(group.version, to));
  // The model is read afresh, because the diagnosis may be a moment behind it.
  const unapplied =
    whatIsUnapplied(cluster) ?? (staying && `${nameOf(staying)} asks for ${staying.version}, and not yet for ${to}`);
  if (unapplied || summary.state !== "healthy") return { state: "changing", reason: unapplied ?? reason };
  return { state: "settled", reason: "The controllers have applied its spec, and it is healthy" };
}

export function progressOfCluster(
  context: UpgradeContext,
  summary: ClusterSummary,
  isDump: boolean,
  to?: string,
): ClusterProgress {
  const { managementCluster, namespace, name } = summary;
  const judged = judge(context.diagnosis, summary, to);
  const [row] = upgradeRows(context, [summary]).filter(({ phase }) => phase !== "done");
  return {
    cluster: `${namespace}/${name}`,
    managementCluster,
    at: timestamp(context.timeIn(managementCluster)),
    findings: [],
    ...judged,
    ...(isDump && judged.state === "settled" && { state: "unknown", reason: "It was healthy when the dump was made" }),
    isDump,
    upgrade: row && describeUpgrade(context, row),
  };
}
