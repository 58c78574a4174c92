import { z } from "zod";
import { parseAccepted } from "@/lib/api/checks";
import type { ClusterId } from "@/lib/api/clusters";
import { pageInput } from "@/lib/api/filters";
import { refusal } from "@/lib/api/problem";
import {
  clusterProgress,
  progressFilter,
  progressRequest,
  progressResult,
  readinessFilter,
  readinessResult,
  rolloutFilter,
  rolloutsResult,
  upgradeFilter,
  upgradesResult,
  versionsFilter,
  versionsResult,
  waveFilter,
  waveResult,
  type ClusterProgress,
  type VersionsResult,
} from "@/lib/api/rollouts";
import { UPGRADE_PHASES, VERDICTS } from "@/lib/api/vocabulary";
import { listNames } from "@/lib/api/words";
import { differ, withV } from "@/lib/capi/versions";
import { byName } from "@/lib/diagnosis/cluster-list";
import { latest, timestamp } from "@/lib/kube/time";
import { clustersMatcher } from "@/lib/lists/labels";
import { countBy, matches, page } from "@/lib/lists/paging";
import { SUPPORT_SOURCE, supportOf } from "@/lib/upgrades/end-of-support";
import { NODE_VERSIONS, progressOfCluster } from "@/lib/upgrades/progress";
import { ACCEPTABLE_CHECKS, blindSpotsOf, judgeReadiness } from "@/lib/upgrades/readiness";
import { byTargetAndPhase, describeUpgrade, upgradeRows } from "@/lib/upgrades/upgrades";
import { BEING_READ } from "@/lib/workloads/inspection";
import { versionSpread } from "@/server/features/clusters/list";
import { withChanges } from "@/server/features/history/scope";
import { defineQuery, select, unreadIn, type FleetState } from "@/server/features/query";
import { contextOf, readinessInScope, readWorkloads, waveList, wavePage } from "./wave";

export const rollouts = defineQuery({
  input: rolloutFilter.shape,
  scope: "prefiltered",
  compute(fleet, input) {
    const { diagnosis } = fleet;
    const isSelected = clustersMatcher(diagnosis, input.labelSelector);
    const matching = diagnosis
      .rollouts()
      .filter((rollout) => matches(rollout, input, "managementCluster", "namespace", "state"))
      .filter(({ managementCluster, namespace, cluster: name }) => isSelected([{ managementCluster, namespace, name }]))
      .filter(({ namespace, cluster }) => input.cluster === undefined || input.cluster === `${namespace}/${cluster}`);
    const clusters = new Set(matching.map((row) => `${row.managementCluster}/${row.namespace}/${row.cluster}`)).size;
    const { rows, ...position } = page(matching, input);
    return { rollouts: rows.map(withChanges(fleet)), ...position, clusters };
  },
  route: {
    path: "/api/v1/rollouts",
    operationId: "listRollouts",
    summary: "Upgrades and other rollouts, stalled ones first",
    result: rolloutsResult,
    notReady: "None found so far, but a management cluster is still being read.",
  },
});

export const wave = defineQuery({
  input: waveFilter.shape,
  // It reads only clusters in scope, and withholds each sentence that names an object outside it.
  scope: "prefiltered",
  prepare: readWorkloads,
  compute: waveList,
  route: {
    path: "/api/v1/upgrades/wave",
    operationId: "getWave",
    summary: "Where each cluster stands on its way to a Kubernetes version",
    result: waveResult,
    notReady: "No cluster matches so far, but a management cluster is still being read.",
  },
});

export const rolloutsPage = defineQuery({
  input: waveFilter.shape,
  viewInput: { ...pageInput(50), otherOffset: z.int().min(0).optional(), open: z.string().optional() },
  // As `wave`. A cluster's groups and Machines lie in its own namespace.
  scope: "prefiltered",
  compute: wavePage,
});

export const upgradeReadiness = defineQuery({
  input: readinessFilter.shape,
  viewInput: pageInput(50),
  // Only clusters in scope are checked, and each sentence that names an object outside it is withheld.
  scope: "prefiltered",
  prepare: (fleet, input) => fleet.inspections.whenFresh(select(fleet, input)),
  compute(fleet, input) {
    const to = withV(input.to);
    const selected = select(fleet, input);
    const context = { ...contextOf(fleet), workloads: fleet.inspections.lookupAmong(selected) };
    const all = judgeReadiness(context, selected, to, parseAccepted(input.allowUnchecked, ACCEPTABLE_CHECKS));
    const verdicts = countBy(all, "verdict", VERDICTS);
    const { rows, ...position } = page(
      all.filter((row) => matches(row, input, "verdict")),
      input,
    );
    const clusters = rows.map((row) => readinessInScope(fleet, row));
    const reading = all.filter(({ inspection }) => inspection === BEING_READ).length;
    const cannotSee = blindSpotsOf(context, all);
    return { to, verdicts, clusters, ...position, unread: unreadIn(fleet, input), reading, cannotSee };
  },
  route: {
    path: "/api/v1/upgrades/readiness",
    operationId: "getUpgradeReadiness",
    summary: "Whether each cluster is ready for a Kubernetes version, and what stands in the way",
    result: readinessResult,
    notReady: "No cluster matches so far, but a management cluster is still being read.",
  },
});

export const upgrades = defineQuery({
  input: upgradeFilter.shape,
  // The history is looked up only for clusters in scope, and names nothing outside a cluster's namespace.
  scope: "prefiltered",
  compute(fleet, input) {
    const context = contextOf(fleet);
    const inAnyPhase = upgradeRows(context, select(fleet, input)).filter(({ record }) => !differ(record.to, input.to));
    const phases = countBy(inAnyPhase, "phase", UPGRADE_PHASES);
    const { rows, ...position } = page(
      inAnyPhase.filter((row) => matches(row, input, "phase")).sort(byTargetAndPhase),
      input,
    );
    return { upgrades: rows.map((row) => describeUpgrade(context, row)), ...position, phases };
  },
  route: {
    path: "/api/v1/upgrades",
    operationId: "listUpgrades",
    summary: "Each cluster's upgrade, with its expected end. Or its last, if none is under way",
    result: upgradesResult,
    notReady: "None found so far, but a management cluster is still being read.",
  },
});

const isFromDump = ({ sources }: FleetState, id: ClusterId | undefined): boolean =>
  sources.some(({ name, mode }) => name === id?.managementCluster && mode === "dump");

export const progressOfAll = defineQuery({
  input: progressFilter.shape,
  // It names only the objects in the namespaces of clusters that are in scope.
  scope: "prefiltered",
  compute(fleet, input) {
    const accepted = parseAccepted(input.allowUnchecked, [NODE_VERSIONS]);
    const { rows, ...position } = page(select(fleet, input).toSorted(byName), input);
    const clusters = rows.map((it) =>
      progressOfCluster(contextOf(fleet), it, isFromDump(fleet, it), input.to, accepted),
    );
    return { clusters, ...position, unread: unreadIn(fleet, input) };
  },
  route: {
    path: "/api/v1/progress",
    operationId: "listProgress",
    summary: "For each cluster, whether the controllers have applied its present spec, and it is healthy",
    result: progressResult,
    notReady: "No cluster matches so far, but a management cluster is still being read.",
  },
});

/** Null if there is no such cluster in scope. */
export const progress = defineQuery({
  input: progressRequest.shape,
  // It names only the objects in the namespace of a cluster that is in scope.
  scope: "prefiltered",
  compute(fleet, input): ClusterProgress | null {
    const accepted = parseAccepted(input.allowUnchecked, [NODE_VERSIONS]);
    const found = select(fleet, input);
    const [summary, namesake] = found;
    if (namesake) {
      const homes = listNames(found.map(({ managementCluster }) => managementCluster));
      throw refusal(400, "Bad request", `${homes} each have ${input.cluster}. Name the management cluster.`);
    }
    const isDump = isFromDump(fleet, summary);
    if (summary && !fleet.troubles.diagnosis)
      return progressOfCluster(contextOf(fleet), summary, isDump, input.to, accepted);
    const [unread] = unreadIn(fleet, input);
    if (!unread) return null;
    const at = timestamp(fleet.timeIn(unread.managementCluster));
    const reason = summary ? unread.problem : `${unread.managementCluster} may have it: ${unread.problem}`;
    return { cluster: input.cluster, at, state: "unknown", reason, isDump, findings: [] };
  },
  route: {
    path: "/api/v1/clusters/progress",
    operationId: "getClusterProgress",
    summary: "Whether the controllers have applied a cluster's present spec, and it is healthy",
    result: clusterProgress,
    notFound: { summary: "There is no such cluster", detail: "No such cluster is visible." },
  },
});

export const versions = defineQuery({
  input: versionsFilter.shape,
  scope: "prefiltered",
  compute(fleet, input): VersionsResult {
    const clusters = select(fleet, input);
    const now = latest(fleet.sources.map(({ name }) => fleet.timeIn(name))) ?? 0;
    const known = versionSpread(clusters).map((row) => ({
      ...row,
      ...supportOf(row.version, now, fleet.display.endOfSupport),
    }));
    const rest = clusters.length - known.reduce((sum, row) => sum + row.clusters, 0);
    const unknown = rest > 0 ? [{ version: "unknown", clusters: rest, support: "unknown" as const }] : [];
    return { total: known.length + unknown.length, versions: [...known, ...unknown], source: SUPPORT_SOURCE };
  },
  route: {
    path: "/api/v1/versions",
    operationId: "listVersions",
    summary: "The fleet by Kubernetes version, with each version's end of support",
    result: versionsResult,
    notReady: "None found so far, but a management cluster is still being read.",
  },
});
