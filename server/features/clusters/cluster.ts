import { dump } from "js-yaml";
import type { ClusterId } from "@/lib/api/clusters";
import type { Paging } from "@/lib/api/filters";
import type { Finding } from "@/lib/api/findings";
import type { ClusterLink } from "@/lib/api/views";
import { compareText } from "@/lib/api/words";
import { kindsOf } from "@/lib/capi/analysis/cluster-kinds";
import { healthOf } from "@/lib/capi/analysis/health";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Machine } from "@/lib/capi/model/machine";
import { isNormal } from "@/lib/capi/model/polarity";
import { readClusterOrParts } from "@/lib/capi/model/read-cluster";
import { Resource } from "@/lib/capi/model/resource";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/kube/group-by";
import { displayName, parseObjectKey } from "@/lib/kube/identity";
import { innermostError, withoutNames } from "@/lib/kube/innermost-error";
import { EVENT } from "@/lib/kube/kinds";
import { pick } from "@/lib/kube/pick";
import { earliest, optionalTimestamp } from "@/lib/kube/time";
import { page } from "@/lib/lists/paging";
import { isReconciledKind } from "@/lib/remedies/reconcile-now";
import { moveInterrupted } from "@/lib/rules/move-interrupted";
import { paused } from "@/lib/rules/paused";
import { markSilenced, type SilenceMap } from "@/lib/silences/silences";
import { toRow } from "@/server/features/findings/rows";
import { linksFor } from "@/server/fleet/display";
import { describeUnchecked } from "@/server/fleet/sync-view";
import { asLastSeen, lastSeen, stateOf, treeOf } from "./tree";

const MAX_EVENTS = 100;

/** A generated name or a request id in the message makes a new Event of each attempt, so those share a row. */
function eventsOf(cluster: Cluster) {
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
    .map((event) => ({
      key: event.name,
      ...pick(event, "type", "reason", "message", "count"),
      object: displayName(event.about),
      lastSeen: optionalTimestamp(event.lastSeen),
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
) {
  const reader = diagnosis.reader(id.managementCluster);
  const cluster = reader && readClusterOrParts(reader, id.namespace, id.name);
  const summary = diagnosis.cluster(id)?.summary;
  if (!reader || !cluster || !summary) return null;
  const findings = markSilenced(diagnosis.findingsOf(id), silences);
  const tree = treeOf(cluster, findings);
  const events = reader.syncStatusOf(EVENT, id.namespace);
  return {
    summary,
    /** The name of the ClusterClass, after its namespace if that is not the cluster's. */
    clusterClass: classOf(cluster),
    /** The API server's `host:port`. */
    endpoint: endpointOf(cluster),
    links: linksFor(summary, links),
    /** A dump has parts of the cluster, but not the Cluster. */
    isPartial: cluster.isPartial,
    /** True even while the cluster's state is stuck or unknown. */
    isPaused: cluster.isPaused,
    /** True if a finding covers the pause. The page then leaves it to that finding to offer Resume. */
    isPauseDiagnosed: findings.some(
      ({ rule, object }) => rule === moveInterrupted.id || (rule === paused.id && object === displayName(cluster)),
    ),
    /** Set while some of the cluster cannot be read. The page then shows the last that was seen. */
    stale:
      summary.state === "unknown"
        ? { reason: summary.reason ?? "", lastReadAt: optionalTimestamp(lastReadAt(cluster)) }
        : undefined,
    findings: findings.map(toRow),
    pending: diagnosis.pendingOf(id).map(toRow),
    tree: summary.state === "unknown" ? asLastSeen(tree) : tree,
    events: eventsOf(cluster),
    /** Why `events` may be incomplete. */
    eventsNotChecked: !events
      ? "The source lists no Events"
      : events.state === "listed"
        ? undefined
        : describeUnchecked(events),
  };
}

const MOST_ADDRESSES = 4;

function toMachineRow(machine: Machine, isStale: boolean, findings: readonly Finding[]) {
  const { tone, state } = stateOf(machine, healthOf(machine));
  const severity = findings.find(({ object }) => object === displayName(machine))?.severity;
  return {
    ...pick(machine, "key", "name", "role", "version", "providerId"),
    node: machine.nodeName,
    addresses: machine.addresses.slice(0, MOST_ADDRESSES),
    ...(isStale ? lastSeen(state) : { tone: severity && severity !== "info" ? severity : tone, state }),
  };
}

/** A cluster's Machines, the control plane first. Null if there is no such cluster. */
export function machinesView(diagnosis: DiagnosisResults, input: ClusterId & Paging) {
  const reader = diagnosis.reader(input.managementCluster);
  const summary = diagnosis.cluster(input)?.summary;
  const cluster = reader && summary && readClusterOrParts(reader, input.namespace, input.name);
  if (!cluster) return null;
  const sorted = cluster.machines.toSorted((a, b) => compareText(a.role, b.role) || compareNaturally(a.name, b.name));
  const { rows, offset, total } = page(sorted, input);
  const findings = diagnosis.findingsOf(input);
  return { rows: rows.map((machine) => toMachineRow(machine, summary.state === "unknown", findings)), offset, total };
}

export function objectView(reader: CacheReader | undefined, key: string) {
  const ref = parseObjectKey(key);
  const object = ref && reader?.get(ref);
  if (!reader || !ref || !object) return null;
  return {
    object: displayName(ref),
    stale: reader.visibility(ref, ref.namespace) === "unreadable",
    /** Whether a Cluster API controller reconciles the object's kind. */
    isReconciled: isReconciledKind(ref),
    conditions: new Resource(object).conditions.map((condition) => ({
      ...pick(condition, "family", "type", "status", "reason", "message"),
      /** False where the status calls for a look. True is the notable status of `Paused` or `Deleting`. */
      normal: isNormal(condition),
      since: optionalTimestamp(condition.since),
    })),
    yaml: dump(object, { noRefs: true, lineWidth: -1, skipInvalid: true }),
  };
}
