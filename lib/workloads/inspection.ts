// What is kept, for a few minutes, of one look into a workload cluster. Its Pods are not.
import type { Finding } from "@/lib/api/findings";
import type { WorkloadCitation, WorkloadEvidence } from "@/lib/api/workloads";
import type { Cluster } from "@/lib/capi/model/cluster";
import { MACHINE_DRAIN_RULE } from "@/lib/capi/names";
import { timestamp } from "@/lib/kube/time";
import { drainsOf } from "./drains";
import { canExplain, explanationsOf, type Explanation } from "./explanations";
import { idOf, type DeprecatedApi, type WorkloadReading } from "./workload";

export interface Seen {
  blockers: { pod: string; node: string; reason: string; isTemporary?: boolean; drainTimeout?: number }[];
  /** Why the MachineDrainRules could not be read, without which `blockers` may be wrong either way. */
  rulesProblem?: string;
  /** The Nodes that ordinary Pods may run on, leaving out those whose Machines are being deleted. */
  workers: { total: number; cordoned: string[]; unready: string[] };
  deprecatedApis: DeprecatedApi[];
  /** Why `deprecatedApis` could not be read. */
  metricsProblem?: string;
  explanations: Explanation[];
}

/** Without `at`, the first reading has not ended. */
export type Inspection = { at: number; seen: Seen; problem?: never } | { at?: number; problem: string; seen?: never };

export const BEING_READ: Inspection = { problem: "it is still being read" };

const MOST_BLOCKERS = 1000;

const endsByItself = ({ isTemporary, drainTimeout }: Seen["blockers"][number]): boolean =>
  Boolean(isTemporary || drainTimeout);

/** A context or an endpoint may lead to another cluster, in which nothing would seem to be at stake. */
export function ifOwn(cluster: Cluster, reading: WorkloadReading): WorkloadReading {
  const own = new Set(cluster.nodeNames);
  const isForeign = own.size > 0 && reading.workload?.nodes.every(({ name }) => !own.has(name));
  return isForeign
    ? { problem: "its API server has none of this cluster's Nodes, and may be another cluster's" }
    : reading;
}

/** Before Cluster API v1.9 there is no such kind, and so nothing to miss. */
function whyNoDrainRules({ reader, namespace }: Cluster): string | undefined {
  const isUnread =
    reader.syncStatusOf(MACHINE_DRAIN_RULE) && reader.visibility(MACHINE_DRAIN_RULE, namespace) !== "listed";
  return isUnread ? reader.whyUnlisted(MACHINE_DRAIN_RULE, namespace) : undefined;
}

export function inspectWorkload(cluster: Cluster, reading: WorkloadReading, at: number): Inspection {
  const { workload, problem } = ifOwn(cluster, reading);
  if (!workload) return { at, problem };
  const drains = drainsOf(cluster, workload, at);
  const leaving = new Set(cluster.machines.flatMap(({ isDeleting, nodeName }) => (isDeleting ? [nodeName] : [])));
  const workers = workload.nodes.filter(({ name, isControlPlaneOnly }) => !isControlPlaneOnly && !leaving.has(name));
  const blockers = drains.flatMap(({ node, machine, blockers }) =>
    blockers.map(({ pod, reason, isTemporary }) => ({
      pod: idOf(pod),
      node: node.name,
      reason,
      isTemporary,
      drainTimeout: machine?.drainTimeout,
    })),
  );
  const seen: Seen = {
    blockers: blockers.sort((a, b) => Number(endsByItself(a)) - Number(endsByItself(b))).slice(0, MOST_BLOCKERS),
    rulesProblem: whyNoDrainRules(cluster),
    workers: {
      total: workers.length,
      cordoned: workers.filter(({ isCordoned }) => isCordoned).map(({ name }) => name),
      unready: workers.filter(({ isCordoned, isReady }) => !isCordoned && !isReady).map(({ name }) => name),
    },
    deprecatedApis: workload.deprecatedApis,
    metricsProblem: workload.unread.metrics,
    explanations: explanationsOf({ cluster, workload, drains }),
  };
  return { at, seen };
}

const MOST_CITATIONS = 30;

export function toEvidence(at: number | undefined, found: WorkloadCitation[], problem?: string): WorkloadEvidence {
  const omitted = Math.max(0, found.length - MOST_CITATIONS) || undefined;
  const readAt = at === undefined ? undefined : timestamp(at);
  return { readAt, notChecked: problem, evidence: found.slice(0, MOST_CITATIONS), omitted };
}

/** The symptoms of a finding that several clusters share may lie in any of them. */
const rulesOf = ({ rule, symptoms, clusters }: Finding): string[] => [
  rule,
  ...(clusters.length === 1 ? symptoms.map((symptom) => symptom.rule) : []),
];

export const isExplainable = (finding: Finding): boolean => !finding.clearedAt && rulesOf(finding).some(canExplain);

/** What a look has shown about the Machines that a finding cites, or else about any in the same state. */
export function evidenceFor(finding: Finding, { at, seen, problem }: Inspection): WorkloadEvidence {
  const cited = new Set([finding, ...finding.evidence, ...finding.symptoms].map(({ object }) => object));
  const alike = seen?.explanations.filter(({ rule }) => rulesOf(finding).includes(rule)) ?? [];
  const own = alike.filter(({ machine }) => cited.has(machine));
  const found = (own.length > 0 ? own : alike).flatMap(({ evidence }) => evidence);
  return toEvidence(at, [...new Map(found.map((it) => [`${it.object} ${it.detail}`, it])).values()], problem);
}
