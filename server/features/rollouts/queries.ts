import { parseAccepted } from "@/lib/api/checks";
import { pageInput } from "@/lib/api/filters";
import { refusal } from "@/lib/api/problem";
import {
  clusterProgress,
  progressRequest,
  readinessFilter,
  readinessResult,
  rolloutFilter,
  rolloutsResult,
  upgradeFilter,
  upgradesResult,
  versionsFilter,
  versionsResult,
  type ClusterProgress,
  type VersionsResult,
} from "@/lib/api/rollouts";
import { listNames } from "@/lib/api/words";
import { differ } from "@/lib/capi/versions";
import { latest, timestamp } from "@/lib/kube/time";
import { clustersMatcher } from "@/lib/lists/labels";
import { matches, page } from "@/lib/lists/paging";
import { SUPPORT_SOURCE, supportOf } from "@/lib/upgrades/end-of-support";
import { NODE_VERSIONS, progressOfCluster } from "@/lib/upgrades/progress";
import { ACCEPTABLE_CHECKS, blindSpotsOf, describeReadiness, judgeReadiness } from "@/lib/upgrades/readiness";
import { byTargetAndPhase, describeUpgrade, upgradeRows } from "@/lib/upgrades/upgrades";
import { BEING_READ } from "@/lib/workloads/inspection";
import { WITHHELD } from "@/server/auth/scope/scope-filter";
import { versionSpread } from "@/server/features/clusters/list";
import { withChanges } from "@/server/features/history/scope";
import { defineQuery, select, unreadIn, type FleetState } from "@/server/features/query";

export const rollouts = defineQuery({
  input: rolloutFilter.shape,
  viewInput: pageInput(100),
  scope: "prefiltered",
  compute(fleet, input) {
    const { diagnosis } = fleet;
    const isSelected = clustersMatcher(diagnosis, input.labelSelector);
    const inAnyState = diagnosis
      .rollouts()
      .filter((rollout) => matches(rollout, input, "managementCluster", "namespace"))
      .filter(({ managementCluster, namespace, cluster: name }) => isSelected([{ managementCluster, namespace, name }]))
      .filter(({ namespace, cluster }) => input.cluster === undefined || input.cluster === `${namespace}/${cluster}`);
    const states = { stalled: 0, unknown: 0, paused: 0, moving: 0, waiting: 0 };
    for (const { state } of inAnyState) states[state]++;
    const matching = inAnyState.filter((rollout) => matches(rollout, input, "state"));
    const clusters = new Set(matching.map((row) => `${row.managementCluster}/${row.namespace}/${row.cluster}`)).size;
    const { rows, ...position } = page(matching, input);
    return { rollouts: rows.map(withChanges(fleet)), ...position, clusters, states };
  },
  route: {
    path: "/api/v1/rollouts",
    operationId: "listRollouts",
    summary: "Upgrades and other rollouts, stalled ones first",
    result: rolloutsResult,
    notReady: "None found so far, but a management cluster is still being read.",
  },
});

const withV = (version: string): string => version.replace(/^v?/, "v");

const contextOf = ({ diagnosis, records, timeIn }: FleetState) => ({
  diagnosis,
  history: records.upgradeHistory,
  timeIn,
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
    const verdicts = { blocked: 0, unchecked: 0, warnings: 0, ready: 0 };
    for (const { verdict } of all) verdicts[verdict]++;
    const { rows, ...position } = page(
      all.filter((row) => matches(row, input, "verdict")),
      input,
    );
    const clusters = rows.map((row) =>
      describeReadiness(row, ({ detail, object }) =>
        object === undefined || fleet.scope.seesObject(row.summary.managementCluster, object) ? detail : WITHHELD,
      ),
    );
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
  viewInput: pageInput(50),
  // The history is looked up only for clusters in scope, and names nothing outside a cluster's namespace.
  scope: "prefiltered",
  compute(fleet, input) {
    const context = contextOf(fleet);
    const inAnyPhase = upgradeRows(context, select(fleet, input)).filter(({ record }) => !differ(record.to, input.to));
    const phases = { stalled: 0, unknown: 0, "control-plane": 0, workers: 0, "not-started": 0, done: 0 };
    for (const { phase } of inAnyPhase) phases[phase]++;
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
    const isDump = fleet.sources.some(({ name, mode }) => name === summary?.managementCluster && mode === "dump");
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
    return { versions: [...known, ...unknown], source: SUPPORT_SOURCE };
  },
  route: {
    path: "/api/v1/versions",
    operationId: "listVersions",
    summary: "The fleet by Kubernetes version, with each version's end of support",
    result: versionsResult,
  },
});
