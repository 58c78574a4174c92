import type { ClusterId } from "@/lib/api/clusters";
import type { ClusterLink, ClusterView, EventView } from "@/lib/api/views";
import { kindsOf } from "@/lib/capi/analysis/cluster-kinds";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { groupById } from "@/lib/diagnosis/finding";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { displayName } from "@/lib/kube/identity";
import { innermostError, withoutNames } from "@/lib/kube/innermost-error";
import { EVENT } from "@/lib/kube/kinds";
import { earliest } from "@/lib/kube/time";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { paused } from "@/lib/rules/paused";
import { toRow } from "./findings";
import { linksFor } from "./links";
import { describeUnchecked, timestampOf } from "./management-cluster";
import { markSilenced, type SilenceMap } from "./silences";
import { treeOf } from "./tree";

const MAX_EVENTS = 100;

/** A generated name or a request id in the message makes a new Event of each attempt, so those share a row. */
function eventsOf(cluster: Cluster): EventView[] {
  const rows = cluster.resources.flatMap((resource) => {
    const events = cluster.eventsAbout(resource).sort((a, b) => (b.lastSeen ?? 0) - (a.lastSeen ?? 0));
    const alike = groupById(
      events,
      ({ type, reason, message }) => `${type} ${reason} ${withoutNames(innermostError(message))}`,
    );
    return [...alike.values()].map((group) => ({
      ...group[0],
      count: group.reduce((sum, { count }) => sum + count, 0),
    }));
  });
  return rows
    .sort((a, b) => (b.lastSeen ?? 0) - (a.lastSeen ?? 0))
    .slice(0, MAX_EVENTS)
    .map(({ name, type, reason, about, message, count, lastSeen }) => ({
      key: name,
      type,
      reason,
      object: displayName(about),
      message,
      count,
      lastSeen: timestampOf(lastSeen),
    }));
}

function lastReadAt(cluster: Cluster): number | undefined {
  const { reader, namespace } = cluster;
  const problems = [
    reader.syncStatus.problem,
    ...kindsOf(cluster).map((kind) => reader.syncStatusOf(kind, namespace)?.problem),
  ];
  return earliest(problems.map((problem) => problem?.lastReadAt));
}

function classOf({ clusterClass, namespace }: Cluster): string | undefined {
  const ref = clusterClass?.ref;
  return ref && (ref.namespace === namespace ? ref.name : `${ref.namespace}/${ref.name}`);
}

function endpointOf({ endpoint: host, endpointPort: port }: Cluster): string | undefined {
  if (!host || !port) return host || undefined;
  return `${host.includes(":") && !host.startsWith("[") ? `[${host}]` : host}:${port}`;
}

export function clusterView(
  diagnosis: DiagnosisResults,
  id: ClusterId,
  silences: SilenceMap,
  links: readonly ClusterLink[] = [],
): Omit<ClusterView, "silencesWithoutFinding"> | null {
  const reader = diagnosis.reader(id.managementCluster);
  const cluster = reader && readClusterOrParts(reader, id.namespace, id.name);
  const summary = diagnosis.cluster(id)?.summary;
  if (!reader || !cluster || !summary) return null;
  const findings = markSilenced(diagnosis.findingsOf(id), silences);
  const events = reader.syncStatusOf(EVENT, id.namespace);
  return {
    summary,
    clusterClass: classOf(cluster),
    endpoint: endpointOf(cluster),
    links: linksFor(summary, links),
    isPartial: cluster.isPartial,
    isPaused: cluster.isPaused,
    isPauseDiagnosed: findings.some(
      ({ rule, object }) => rule === moveInterrupted.id || (rule === paused.id && object === displayName(cluster)),
    ),
    stale:
      summary.state === "unknown"
        ? { reason: summary.reason ?? "", lastReadAt: timestampOf(lastReadAt(cluster)) }
        : undefined,
    findings: findings.map(toRow),
    pending: diagnosis.pendingOf(id).map(toRow),
    tree: treeOf(cluster, findings),
    events: eventsOf(cluster),
    eventsNotChecked: !events
      ? "The source lists no Events"
      : events.state === "listed"
        ? undefined
        : describeUnchecked(events),
  };
}
