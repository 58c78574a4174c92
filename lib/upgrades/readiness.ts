// Whether clusters can be upgraded to a version, as far as their management cluster shows.
import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterReadiness } from "@/lib/api/upgrades";
import { VERDICTS, type Verdict } from "@/lib/api/vocabulary";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { groupById } from "@/lib/diagnosis/finding";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import { capiSupport } from "./checks/capi-support";
import { CHECKS, toCheck, unchecked, type CheckId, type Obstacle, type Obstacles } from "./checks/check";
import { openFindings, providersCheck, underWay } from "./checks/diagnosed";
import { pastDrains } from "./checks/history";
import * as holds from "./checks/holds";
import * as parts from "./checks/parts";
import { demandsOf, Stocks } from "./checks/surge";
import { versionFactsOf, versionStep, workerSkew, type VersionFacts } from "./checks/versions";
import { perDiagnosis } from "./per-diagnosis";
import type { UpgradeContext } from "./upgrades";

export const CANNOT_SEE = [
  "PodDisruptionBudgets, and Pods that will not leave a Node",
  "Cloud quota and capacity",
  "Whether a machine image exists for the version, and boots",
  "Removed APIs that workloads and add-ons still use",
  "A fault that the controllers have not looked for since it began, such as an etcd member that has just failed",
  "Whether the owner of a hook still runs, and what a runtime extension will answer",
];

export const NO_HISTORY = "Drains that were blocked before: only a running Refloat has that history";

/** It remembers its last answer, because an open page asks about the same version after every change in the fleet. */
function versionChecks(facts: VersionFacts): (to: string) => Obstacles {
  let last: { to: string; obstacles: Obstacles } | undefined;
  return (to) => {
    if (last?.to !== to)
      last = { to, obstacles: { "version-step": versionStep(facts, to), "worker-skew": workerSkew(facts, to) } };
    return last.obstacles;
  };
}

/** All that depends on neither the target, the clock nor other clusters. */
const inspect = perDiagnosis((cluster) => ({
  obstacles: {
    pauses: holds.pauses(cluster),
    hooks: holds.hooks(cluster),
    "readiness-gates": holds.readinessGates(cluster),
    deferred: cluster.topologyVersion ? holds.deferred(cluster) : undefined,
    "on-delete": holds.onDelete(cluster),
    rollout: underWay(cluster),
    references: parts.references(cluster),
    class: parts.clusterClass(cluster),
    "control-plane": parts.controlPlaneHealth(cluster),
    "health-checks": parts.healthChecks(cluster),
  } satisfies Obstacles,
  certificates: parts.certificatesOf(cluster),
  againstVersion: versionChecks(versionFactsOf(cluster)),
  demands: demandsOf(cluster),
}));

/** The checks of one management cluster's clusters, which share its providers, addresses and hosts. */
function checkerOf(context: UpgradeContext, reader: CacheReader, clusters: readonly ClusterSummary[], to: string) {
  const { diagnosis, history } = context;
  const now = context.timeIn(reader.managementCluster);
  const providers = providersCheck(reader);
  const support = capiSupport(reader, to);
  const stocks = new Stocks(reader);
  for (const summary of clusters) stocks.add(inspect(diagnosis, summary)?.demands ?? []);

  return (summary: ClusterSummary): Obstacles => {
    const inspected = inspect(diagnosis, summary);
    const isUnknown = summary.state === "unknown" || !inspected;
    const isDrainBlocked = diagnosis.findingsOf(summary).some(({ rule }) => rule === drainBlocked.id);
    return {
      readable: isUnknown ? [unchecked(`Its state is unknown: ${summary.reason ?? "it cannot be read"}`)] : [],
      findings: openFindings(diagnosis, summary),
      providers: providers(summary.namespace, diagnosis.cluster(summary)?.facts?.kinds ?? []),
      "capi-support": support,
      // The history is up to a minute behind, and a drain that is blocked now is among the findings.
      history: isDrainBlocked ? undefined : pastDrains(history, summary),
      ...(inspected && {
        ...inspected.obstacles,
        certificates: inspected.certificates && parts.certificates(inspected.certificates.expireAt, now),
        ...inspected.againstVersion(to),
        surge: stocks.check(summary.namespace, inspected.demands),
      }),
    };
  };
}

const CHECK_IDS = Object.keys(CHECKS) as CheckId[];

/** A cluster's verdict, before its checks are put into words. That is done only for the clusters that are shown. */
export interface Judged {
  summary: ClusterSummary;
  obstacles: Obstacles;
  verdict: Verdict;
}

function verdictOf(obstacles: Obstacles): Verdict {
  const found = Object.values(obstacles).filter((list) => list?.length);
  if (found.length === 0) return "ready";
  const hasFailed = found.some((list) => list.some(({ result }) => result === "failed"));
  return hasFailed || obstacles.readable?.length ? "blocked" : "warnings";
}

/** Blocked ones first, and otherwise by management cluster. `to` begins with a v. */
export function judgeReadiness(context: UpgradeContext, clusters: readonly ClusterSummary[], to: string): Judged[] {
  const judged = [...groupById(clusters, ({ managementCluster }) => managementCluster)].flatMap(([name, own]) => {
    const reader = context.diagnosis.reader(name);
    if (!reader) return [];
    const obstaclesOf = checkerOf(context, reader, own, to);
    return own.map((summary) => {
      const obstacles = obstaclesOf(summary);
      return { summary, obstacles, verdict: verdictOf(obstacles) };
    });
  });
  return VERDICTS.flatMap((wanted) => judged.filter(({ verdict }) => verdict === wanted));
}

/** `word` gives the sentence to show for an obstacle, so that it can withhold one from a tenant. */
export function describeReadiness(
  { summary, obstacles, verdict }: Judged,
  word = ({ detail }: Obstacle) => detail,
): ClusterReadiness {
  const { managementCluster, namespace, name, version } = summary;
  const checks = CHECK_IDS.flatMap((id) => {
    const found = obstacles[id];
    // What was last read of a cluster can still show an obstacle, but no longer that there is none.
    return !found || (obstacles.readable?.length && found.length === 0) ? [] : toCheck(id, found, word);
  });
  return { managementCluster, namespace, name, version, verdict, checks };
}
