// Whether clusters can be upgraded to a version, as far as their management cluster shows.
import type { ClusterSummary } from "@/lib/api/clusters";
import type { ClusterReadiness } from "@/lib/api/upgrades";
import { VERDICTS } from "@/lib/api/vocabulary";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { byName } from "@/lib/diagnosis/cluster-list";
import { groupById } from "@/lib/diagnosis/finding";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import { capiSupport } from "./checks/capi-support";
import { CHECKS, toCheck, unchecked, type CheckId, type Obstacle, type Obstacles } from "./checks/check";
import { openFindings, providersCheck, underWay } from "./checks/diagnosed";
import { pastDrains } from "./checks/history";
import * as holds from "./checks/holds";
import * as parts from "./checks/parts";
import { demandsOf, Stocks } from "./checks/surge";
import { versionFactsOf, versionStep, workerSkew } from "./checks/versions";
import type { UpgradeHistory } from "./history";
import { perDiagnosis } from "./per-diagnosis";

export const CANNOT_SEE = [
  "PodDisruptionBudgets, and Pods that will not leave a Node",
  "Cloud quota and capacity",
  "Whether a machine image exists for the version, and boots",
  "Removed APIs that workloads and add-ons still use",
  "A fault that the controllers have not looked for since it began, such as an etcd member that has just failed",
  "Whether the owner of a hook still runs, and what a runtime extension will answer",
];

export const NO_HISTORY = "Drains that were blocked before: only a running Refloat has that history";

export interface ReadinessContext {
  diagnosis: DiagnosisResults;
  history: UpgradeHistory;
  timeIn: (managementCluster: string) => number;
  /** The sentence to show for an obstacle in this management cluster. */
  word: (managementCluster: string, obstacle: Obstacle) => string;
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
  versions: versionFactsOf(cluster),
  demands: demandsOf(cluster),
}));

/** The checks of one management cluster's clusters, which share its providers, addresses and hosts. */
function checkerOf(context: ReadinessContext, reader: CacheReader, clusters: readonly ClusterSummary[], to: string) {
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
        "version-step": versionStep(inspected.versions, to),
        "worker-skew": workerSkew(inspected.versions, to),
        surge: stocks.check(summary.namespace, inspected.demands),
      }),
    };
  };
}

const CHECK_IDS = Object.keys(CHECKS) as CheckId[];

function judge(summary: ClusterSummary, obstacles: Obstacles, word: (obstacle: Obstacle) => string): ClusterReadiness {
  const { managementCluster, namespace, name, version } = summary;
  const isUnknown = obstacles.readable?.length !== 0;
  const checks = CHECK_IDS.flatMap((id) => {
    const found = obstacles[id];
    // What was last read of a cluster can still show an obstacle, but no longer that there is none.
    return !found || (isUnknown && found.length === 0) ? [] : toCheck(id, found, word);
  });
  const isBlocked = isUnknown || checks.some(({ result }) => result === "failed");
  const verdict = isBlocked ? "blocked" : checks.every(({ result }) => result === "passed") ? "ready" : "warnings";
  return { managementCluster, namespace, name, version, verdict, checks };
}

/** Blocked ones first. `to` begins with a v. */
export function checkReadiness(
  context: ReadinessContext,
  clusters: readonly ClusterSummary[],
  to: string,
): ClusterReadiness[] {
  return [...groupById(clusters, ({ managementCluster }) => managementCluster)]
    .flatMap(([name, own]) => {
      const reader = context.diagnosis.reader(name);
      if (!reader) return [];
      const obstaclesOf = checkerOf(context, reader, own, to);
      return own.map((summary) => judge(summary, obstaclesOf(summary), (obstacle) => context.word(name, obstacle)));
    })
    .sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || byName(a, b));
}
