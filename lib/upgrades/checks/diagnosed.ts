// What the diagnosis already knows.
import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterId, ClusterSummary } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { Finding } from "@/lib/api/findings";
import { troublesOf } from "@/lib/capi/analysis/troubles";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { whyProvidersUnseen } from "@/lib/capi/management/controllers";
import { isCoreProvider } from "@/lib/capi/management/installations";
import { kindsFrozenBy, outagesIn } from "@/lib/capi/management/outages";
import type { Cluster } from "@/lib/capi/model/cluster";
import { groupsOf } from "@/lib/capi/model/rollout";
import { CLUSTER } from "@/lib/capi/names";
import type { ClusterFacts } from "@/lib/diagnosis/cluster-facts";
import type { UnitFindings } from "@/lib/diagnosis/evaluation";
import { byUrgency } from "@/lib/diagnosis/finding";
import { nameOf, parseDisplayName, sameKind, type GroupKind } from "@/lib/kube/identity";
import { derived } from "@/lib/kube/memoize";
import { timestamp } from "@/lib/kube/time";
import { managementClusterRef } from "@/lib/rules/unreadable";
import type { UpgradeHistory } from "@/lib/upgrades/record";
import { oldNodesIn } from "@/lib/upgrades/unapplied";
import { failure, unchecked, warning, type Obstacle } from "./check";

/** Like `findingsOf`, which walks the whole list for each cluster. That is too slow when most have a finding. */
export const findingsByUnit = derived((listed: Finding[]) => {
  const byId = new Map(listed.map((finding) => [finding.id, finding]));
  return (unit: UnitFindings | undefined): Finding[] => {
    if (!unit || unit.findings.length + unit.outerFindings.length === 0) return [];
    const ids = [...unit.findings.map(({ id }) => id), ...unit.outerFindings.map(({ findingId }) => findingId)];
    return [...new Set(ids)].flatMap((id) => byId.get(id) ?? []).sort(byUrgency);
  };
});

const matters = ({ severity }: Finding) => severity !== "info";

export function openFindings(summary: ClusterSummary, findings: Finding[], pending: Finding[]): Obstacle[] {
  const open = findings.filter((finding) => matters(finding) && !finding.clearedAt);
  const cleared = findings.filter((finding) => matters(finding) && finding.clearedAt);
  // A rule that is turned off lists nothing, and still makes a cluster stuck.
  const unlisted =
    summary.state === "stuck" && !open.some(isBlocking) ? [failure(summary.reason ?? "It is stuck")] : [];
  return [
    ...unlisted,
    ...open.map((finding) => (isBlocking(finding) ? failure : warning)(finding.summary)),
    ...cleared.map((finding) => warning(`Has only just cleared: ${finding.summary}`)),
    ...pending.filter(matters).map((finding) => warning(`Pending: ${finding.summary}`)),
  ];
}

export function underWay(cluster: Cluster, facts: ClusterFacts): Obstacle[] {
  if (cluster.isDeleting) return [failure("The cluster is being deleted")];
  if (!cluster.isInitialized) return [failure("The cluster is still being provisioned")];
  const rollouts = facts.rollouts.map(({ object, to, from }) => {
    const { kind = "", name = "" } = parseDisplayName(object) ?? {};
    return warning(`${nameOf({ kind, name })} is ${from.length > 0 ? `being upgraded to ${to}` : "rolling out"}`);
  });
  if (rollouts.length > 0) return rollouts;
  const oldNodes = oldNodesIn(groupsOf(cluster));
  if (oldNodes) return [warning(oldNodes)];
  if (!facts.unsettled) return [];
  return troublesOf(cluster).map(({ resource, health }) =>
    warning(`${nameOf(resource)} has not settled (${health.label})`),
  );
}

/** Reads the outages once, and gives the check for a cluster by its namespace and the kinds that it is made of. */
export function providersCheck(reader: CacheReader): (namespace: string, kinds: readonly GroupKind[]) => Obstacle[] {
  const unseen = whyProvidersUnseen(reader);
  const outages = outagesIn(reader).map((outage) => {
    const { installation, controller, object } = outage;
    const what = installation ? `The provider ${installation.name}` : `The webhook of ${nameOf(object)}`;
    const core =
      installation && isCoreProvider(installation) ? { ...CLUSTER, namespace: controller?.onlyNamespace } : [];
    return { frozen: kindsFrozenBy(outage).concat(core), what, object };
  });
  return (namespace, kinds) => [
    ...outages.flatMap(({ frozen, what, object }) => {
      // Without its CRDs, nothing says which clusters a provider serves.
      if (frozen.length === 0) return unchecked(`${what} is down, and may serve this cluster`, object);
      const here = frozen.filter((kind) => (kind.namespace ?? namespace) === namespace);
      return here.some((kind) => kinds.some((own) => sameKind(own, kind))) ? failure(`${what} is down`, object) : [];
    }),
    ...(unseen ? [unchecked(unseen, managementClusterRef(reader.managementCluster))] : []),
  ];
}

/** Warns of a drain that was blocked before. Undefined where no history is kept, as in a command that looks once. */
export function pastDrains({ drains, latest, previous }: UpgradeHistory, id: ClusterId): Obstacle[] | undefined {
  if (!drains) return undefined;
  if (drains === "unreadable") return [unchecked("Its history cannot be read just now")];
  const drain = drains.get(clusterKey(id));
  if (!drain) return [];
  // An upgrade that began later has drained every Node without trouble.
  const upgrades = [latest, previous].flatMap((records) => records.get(clusterKey(id)) ?? []);
  if (
    upgrades.some(
      ({ ended, startedAt = 0, groups }) =>
        ended?.outcome === "done" && startedAt > drain.at && groups.some(({ type }) => type !== "control-plane"),
    )
  )
    return [];
  return [warning(`A drain was blocked on ${timestamp(drain.at).slice(0, 10)}${drain.by ? `: ${drain.by}` : ""}`)];
}
