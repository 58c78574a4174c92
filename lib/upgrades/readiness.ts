// Whether clusters can be upgraded to a version, as far as their management cluster shows.
import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterReadiness } from "@/lib/api/rollouts";
import { VERDICTS, type Verdict } from "@/lib/api/vocabulary";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { perDiagnosis } from "@/lib/diagnosis/cluster-model";
import { groupById } from "@/lib/kube/group-by";
import { optionalTimestamp } from "@/lib/kube/time";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import type { Inspection } from "@/lib/workloads/inspection";
import { capiSupport } from "./checks/capi-support";
import { CHECKS, toCheck, unchecked, type CheckId, type Obstacle, type Obstacles } from "./checks/check";
import { findingsByUnit, openFindings, pastDrains, providersCheck, underWay } from "./checks/diagnosed";
import * as holds from "./checks/holds";
import * as parts from "./checks/parts";
import { demandsOf, Stocks } from "./checks/surge";
import { versionFactsOf, versionStep, workerSkew } from "./checks/versions";
import { workloadChecks } from "./checks/workload";
import type { UpgradeContext } from "./upgrades";

const NEEDS_WORKLOAD = [
  "PodDisruptionBudgets, cordoned Nodes, and Pods that will not leave a Node: --workloads reads them",
  "Removed APIs that workloads and add-ons still use: --workloads reads them",
];

const CANNOT_SEE = [
  "Cloud quota and capacity",
  "Whether a machine image exists for the version, and boots",
  "A fault that the controllers have not looked for since it began, such as an etcd member that has just failed",
  "Whether the owner of a hook still runs, and what a runtime extension will answer",
];

const NO_HISTORY = "Drains that were blocked before: only a running Refloat has that history";

/** What may stop the upgrade of these clusters, and no check has looked at. */
export const blindSpotsOf = ({ history }: UpgradeContext, judged: readonly Judged[]): string[] => [
  ...(judged.length > 0 && judged.every(({ inspection }) => inspection) ? [] : NEEDS_WORKLOAD),
  ...CANNOT_SEE,
  ...(history.drains ? [] : [NO_HISTORY]),
];

const CHECK_IDS = Object.keys(CHECKS) as CheckId[];

/** Nothing can be said of a cluster that cannot be read, so that check cannot be waived. */
export const ACCEPTABLE_CHECKS = CHECK_IDS.filter((id) => id !== "readable");

const VERDICT_BY_RESULT = { failed: "blocked", "not-checked": "unchecked", warning: "warnings" } as const;

const worseOf = (a: Verdict, b: Verdict): Verdict => (VERDICTS.indexOf(a) < VERDICTS.indexOf(b) ? a : b);

/** The verdict of some checks. */
function verdictOf(obstacles: Obstacles, accepted: readonly string[]): Verdict {
  let verdict: Verdict = obstacles.readable?.length ? "blocked" : "ready";
  for (const id of CHECK_IDS)
    for (const { result } of obstacles[id] ?? [])
      if (result !== "not-checked" || !accepted.includes(id)) verdict = worseOf(verdict, VERDICT_BY_RESULT[result]);
  return verdict;
}

/** The costly part, which needs the model: all that depends on neither the target, the clock nor other clusters. */
export const inspect = perDiagnosis((cluster, facts) => {
  const obstacles: Obstacles = {
    pauses: holds.pauses(cluster),
    hooks: holds.hooks(cluster),
    "readiness-gates": holds.readinessGates(cluster),
    deferred: cluster.topologyVersion ? holds.deferred(cluster) : undefined,
    "on-delete": holds.onDelete(cluster),
    rollout: underWay(cluster, facts),
    references: parts.references(cluster),
    class: parts.clusterClass(cluster),
    "control-plane": parts.controlPlaneHealth(cluster),
    "health-checks": parts.healthChecks(cluster),
  };
  return {
    obstacles,
    certificates: parts.certificatesOf(cluster),
    versions: versionFactsOf(cluster),
    demands: demandsOf(cluster),
  };
});

/** A cluster's verdict, before its checks are put into words. That is done only for the clusters that are shown. */
export interface Judged {
  summary: ClusterSummary;
  verdict: Verdict;
  /** The obstacles from `inspect`, and those from this request. Merging them for every cluster would double the request's cost. */
  kept?: Obstacles;
  fresh: Obstacles;
  inspection?: Inspection;
  accepted: readonly string[];
}

/** One management cluster's clusters, which share its providers, addresses and hosts. */
function judgeTogether(
  { diagnosis, history, timeIn, workloads }: UpgradeContext,
  reader: CacheReader,
  clusters: readonly ClusterSummary[],
  to: string,
  accepted: readonly string[],
): Judged[] {
  const now = timeIn(reader.managementCluster);
  const providers = providersCheck(reader);
  const support = capiSupport(reader, to);
  const [open, pending] = [findingsByUnit(diagnosis.findings()), findingsByUnit(diagnosis.pending())];
  const rows = clusters.map((summary) => {
    const { facts, evaluation } = diagnosis.cluster(summary) ?? {};
    return { summary, facts, evaluation, inspected: inspect(diagnosis, summary, facts) };
  });
  const stocks = new Stocks(
    reader,
    rows.map(({ inspected }) => inspected?.demands ?? []),
  );

  return rows.map(({ summary, facts, evaluation, inspected }) => {
    const isUnknown = summary.state === "unknown" || !inspected;
    const findings = open(evaluation);
    const inspection = workloads?.(summary);
    const fresh: Obstacles = {
      ...(inspection && workloadChecks(inspection, to)),
      readable: isUnknown ? [unchecked(`Its state is unknown: ${summary.reason ?? "it cannot be read"}`)] : [],
      findings: openFindings(summary, findings, pending(evaluation?.pending)),
      providers: providers(summary.namespace, facts?.kinds ?? []),
      "capi-support": support,
      // The history is up to a minute behind, and a drain that is blocked now is among the findings.
      history: findings.some(({ rule }) => rule === drainBlocked.id) ? undefined : pastDrains(history, summary),
      certificates: inspected?.certificates && parts.certificates(inspected.certificates.expireAt, now),
      "version-step": inspected && versionStep(inspected.versions, to),
      "worker-skew": inspected && workerSkew(inspected.versions, to),
      surge: inspected && stocks.check(summary.namespace, inspected.demands),
    };
    const verdict = worseOf(verdictOf(fresh, accepted), verdictOf(inspected?.obstacles ?? {}, accepted));
    return { summary, verdict, kept: inspected?.obstacles, fresh, inspection, accepted };
  });
}

/** Judges each cluster. Blocked ones come first, and otherwise they go by management cluster. `to` begins with a v. */
export function judgeReadiness(
  context: UpgradeContext,
  clusters: readonly ClusterSummary[],
  to: string,
  accepted: readonly string[] = [],
): Judged[] {
  const judged = [...groupById(clusters, ({ managementCluster }) => managementCluster)].flatMap(([name, own]) => {
    const reader = context.diagnosis.reader(name);
    return reader ? judgeTogether(context, reader, own, to, accepted) : [];
  });
  return VERDICTS.flatMap((wanted) => judged.filter(({ verdict }) => verdict === wanted));
}

/** `word` gives the sentence to show for an obstacle, so that it can withhold one from a tenant. */
export function describeReadiness(
  { summary, verdict, kept, fresh, inspection, accepted }: Judged,
  word = ({ detail }: Obstacle) => detail,
): ClusterReadiness {
  const { managementCluster, namespace, name, version } = summary;
  const checks = CHECK_IDS.flatMap((id) => {
    const found = fresh[id] ?? kept?.[id];
    // What was last read of a cluster can still show an obstacle, but no longer that there is none.
    return !found || (fresh.readable?.length && found.length === 0)
      ? []
      : toCheck(id, found, word, accepted.includes(id));
  });
  const workloadReadAt = optionalTimestamp(inspection?.seen && inspection.at);
  return { managementCluster, namespace, name, version, verdict, checks, workloadReadAt };
}
