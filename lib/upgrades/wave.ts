// Where each of some clusters stands on its way to one Kubernetes version.
import { clusterKey, onlyClusterId } from "@/lib/api/cluster-id";
import type { ClusterSummary } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { MoveCheck } from "@/lib/api/moves";
import type { ClusterReadiness, Rollout, WaveCluster } from "@/lib/api/rollouts";
import { TARGET_VERSION, WAVE_STATES, type Verdict, type WaveState } from "@/lib/api/vocabulary";
import { count, listNames } from "@/lib/api/words";
import { isAt, type NodeVersions } from "@/lib/capi/analysis/node-versions";
import { differ, withV } from "@/lib/capi/versions";
import { byName, compareNaturally } from "@/lib/diagnosis/cluster-list";
import { stateOf } from "@/lib/diagnosis/cluster-state";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { derived } from "@/lib/kube/memoize";
import { latest, optionalTimestamp } from "@/lib/kube/time";
import { WORST_FIRST } from "./checks/check";
import { judgeReadiness, type Judged } from "./readiness";
import { upgradeFactsOf } from "./record";
import {
  describeUpgrade,
  isHeldUp,
  leadingRollout,
  rolloutsByCluster,
  upgradeRows,
  type UpgradeContext,
  type UpgradeRow,
} from "./upgrades";

/** A cluster's state, before it is put into words. That is done only for the clusters that are shown. */
export interface WaveMember {
  summary: ClusterSummary;
  state: WaveState;
  nodes: NodeVersions[];
  /** The rollouts that the state is about. */
  rollouts: Rollout[];
  /** The cluster's upgrade to this version, under way or ended. */
  upgrade?: UpgradeRow;
  /** Set while some of the cluster has yet to be asked for the version. */
  readiness?: Judged;
}

/** The versions that clusters ask for, the newest first. */
export const askedVersions = derived((clusters: readonly ClusterSummary[]): string[] =>
  [...new Set(clusters.map(({ version = "", targetVersion = version }) => targetVersion))]
    .filter((version) => TARGET_VERSION.test(version))
    .map(withV)
    .sort((a, b) => compareNaturally(b, a)),
);

/** Whether all that is left waits for a person: it is paused or deferred, or its Machines are replaced on deletion. */
function waitsForPerson(diagnosis: DiagnosisResults, summary: ClusterSummary, rollouts: readonly Rollout[]): boolean {
  if (rollouts.some(({ state }) => state === "moving")) return false;
  if (summary.state === "paused" || rollouts.some(({ state }) => state === "paused")) return true;
  const left = upgradeFactsOf(diagnosis, summary)?.groups.filter(
    ({ object, isBehind }) => isBehind || rollouts.some((rollout) => rollout.object === object),
  );
  return left !== undefined && left.length > 0 && left.every(({ hold }) => hold);
}

function stateUnderWay(diagnosis: DiagnosisResults, summary: ClusterSummary, rollouts: readonly Rollout[]): WaveState {
  if (summary.state === "unknown") return "not-checked";
  if (summary.state === "stuck" || rollouts.some(isHeldUp)) return "stalled";
  if (summary.dueAt) return "failing";
  return waitsForPerson(diagnosis, summary, rollouts) ? "stalled" : "moving";
}

function stateBefore({ summary, verdict }: Judged): WaveState {
  const states: Record<Verdict, WaveState> = {
    blocked: "would-stall",
    unchecked: "not-checked",
    warnings: "ready",
    ready: "ready",
  };
  return summary.dueAt && verdict !== "blocked" ? "failing" : states[verdict];
}

const hasFault = ({ state, dueAt }: ClusterSummary): boolean => state === "stuck" || dueAt !== undefined;

/** Whether nothing about a member needs a look. A cluster that has its version may have broken since. */
export const isAtRest = ({ state, summary, readiness }: WaveMember): boolean =>
  state === "ready" ? readiness?.verdict === "ready" : state === "done" && !hasFault(summary);

const byAttention = (a: WaveMember, b: WaveMember): number =>
  Number(isAtRest(a)) - Number(isAtRest(b)) ||
  WAVE_STATES.indexOf(a.state) - WAVE_STATES.indexOf(b.state) ||
  byName(a.summary, b.summary);

const nodesOf = (diagnosis: DiagnosisResults, summary: ClusterSummary): NodeVersions[] =>
  diagnosis.cluster(summary)?.facts?.nodes ?? [];

interface Wave {
  /** The clusters whose state the objects alone decide. */
  decided: WaveMember[];
  /** The clusters that wait to be asked for the version, whose state the readiness checks decide. */
  waiting: ClusterSummary[];
}

/** Sorts out the clusters that need the readiness checks. `to` begins with a v. Without it, no cluster is checked. */
export function splitWave(context: UpgradeContext, clusters: readonly ClusterSummary[], to: string | undefined): Wave {
  if (to === undefined) {
    const decided = clusters.map((summary): WaveMember => ({ summary, nodes: [], rollouts: [], state: "not-checked" }));
    return { decided, waiting: [] };
  }
  const { diagnosis } = context;
  const rolling = rolloutsByCluster(diagnosis);
  const upgrades = new Map(upgradeRows(context, clusters).map((row) => [row.summary, row]));
  const decided: WaveMember[] = [];
  const waiting: ClusterSummary[] = [];
  for (const summary of clusters) {
    const nodes = nodesOf(diagnosis, summary);
    const last = upgrades.get(summary);
    const upgrade = last && !differ(last.record.to, to) ? last : undefined;
    const behind = nodes.filter((group) => !isAt(group, to));
    const isUnderWay = (upgrade && !upgrade.record.ended) || behind.some(({ asked }) => asked && !differ(asked, to));
    if (isUnderWay) {
      const rollouts = rolling.get(clusterKey(summary)) ?? [];
      decided.push({ summary, nodes, upgrade, rollouts, state: stateUnderWay(diagnosis, summary, rollouts) });
    } else if (summary.state !== "unknown" && behind.length > 0) waiting.push(summary);
    else {
      const isSeen = summary.state !== "unknown" && nodes.length > 0 && !nodes.some(({ isSilent }) => isSilent);
      decided.push({ summary, nodes, upgrade, rollouts: [], state: isSeen ? "done" : "not-checked" });
    }
  }
  return { decided, waiting };
}

/** Each cluster once, those that need a look first. */
export function judgeWave(
  context: UpgradeContext,
  { decided, waiting }: Wave,
  to: string | undefined,
  accepted: readonly string[] = [],
): WaveMember[] {
  const checked = (to === undefined ? [] : judgeReadiness(context, waiting, to, accepted)).map((readiness) => {
    const { summary } = readiness;
    return {
      summary,
      nodes: nodesOf(context.diagnosis, summary),
      rollouts: [],
      readiness,
      state: stateBefore(readiness),
    };
  });
  return [...decided, ...checked].sort(byAttention);
}

/** The clusters that roll out something else than the wave's version. */
export function otherRollouts(diagnosis: DiagnosisResults, wave: readonly WaveMember[]): WaveMember[] {
  const rolling = rolloutsByCluster(diagnosis);
  return wave
    .flatMap(({ summary, nodes, rollouts: own }) => {
      const rollouts = own.length === 0 && rolling.get(clusterKey(summary));
      return rollouts ? { summary, nodes, rollouts, state: stateUnderWay(diagnosis, summary, rollouts) } : [];
    })
    .sort(byAttention);
}

type Explanation = Pick<WaveCluster, "reason"> & Partial<WaveCluster>;

/** The finding that holds a cluster up or hides it, or else its pending error. */
function explainFault(
  diagnosis: DiagnosisResults,
  { summary, rollouts, upgrade }: WaveMember,
): Explanation | undefined {
  const { state, reason = "", dueAt } = summary;
  const blocker = state === "unknown" ? undefined : rollouts.find(isHeldUp)?.blockedBy;
  const finding = blocker ?? (state === "stuck" ? diagnosis.findingsOf(summary).find(isBlocking) : undefined);
  if (finding) {
    // A group that never began to roll out last made progress long before it was asked to.
    const lastStep = leadingRollout(rollouts)?.lastProgressAt ?? summary.since;
    const since = latest([lastStep === undefined ? undefined : Date.parse(lastStep), upgrade?.record.startedAt]);
    return { reason: finding.summary, finding: finding.id, since: optionalTimestamp(since) };
  }
  if (state !== "unknown" && !hasFault(summary)) return undefined;
  const { facts, evaluation } = diagnosis.cluster(summary) ?? {};
  const { fault, since } = (facts && evaluation && stateOf(facts, evaluation).remark?.faultState) ?? {};
  return { reason, dueAt, since: optionalTimestamp(since), finding: fault?.isOff ? undefined : fault?.id };
}

function explainChecks(checks: readonly MoveCheck[]): Explanation {
  const [worst] = WORST_FIRST.flatMap((result) => checks.filter((it) => it.result === result && !it.accepted));
  const passed = checks.filter(({ result }) => result === "passed").length;
  const all =
    passed === checks.length ? `All ${count(passed, "check")}` : `${passed} of ${count(checks.length, "check")}`;
  return { reason: worst?.detail ?? `${all} passed` };
}

function explainProgress(context: UpgradeContext, member: WaveMember, to: string | undefined): Explanation {
  const { summary, state, nodes, rollouts, upgrade } = member;
  const leading = leadingRollout(rollouts);
  const behind = nodes.filter((group) => to !== undefined && !isAt(group, to)).map(({ name }) => name);
  const waiting = behind.length > 0 ? `Waiting for ${listNames(behind)}` : "Waiting for the controllers to finish";
  const isOpen = state === "moving" && upgrade && !upgrade.record.ended;
  const { estimate, whyNoEstimate } = isOpen ? describeUpgrade(context, upgrade) : {};
  return {
    reason: leading?.step ?? summary.reason ?? waiting,
    since: leading?.lastProgressAt,
    estimate,
    whyNoEstimate,
  };
}

function explain(
  context: UpgradeContext,
  member: WaveMember,
  to: string | undefined,
  checks?: MoveCheck[],
): Explanation {
  const { state, nodes } = member;
  if (checks && state !== "failing") return explainChecks(checks);
  const fault = explainFault(context.diagnosis, member);
  if (fault) return fault;
  if (state === "done") return { reason: `Every Node runs ${to}` };
  if (state !== "not-checked") return explainProgress(context, member, to);
  if (to === undefined) return { reason: "It asks for no Kubernetes version" };
  const silent = nodes.filter(({ isSilent }) => isSilent).map(({ name }) => name);
  return { reason: `Nothing reports the version that runs in ${listNames(silent) || "the cluster"}` };
}

/** `readiness` is the member's, in words. Without `to`, it describes a rollout outside the wave. */
export function describeMember(
  context: UpgradeContext,
  member: WaveMember,
  to?: string,
  readiness?: ClusterReadiness,
): WaveCluster {
  const { checks, workloadReadAt } = readiness ?? {};
  const { summary, state, nodes, upgrade } = member;
  const versions = nodes.flatMap(({ ofMachines }) => ofMachines);
  const { startedAt, startedBy, ended } = upgrade?.record ?? {};
  return {
    ...onlyClusterId(summary),
    state,
    version: summary.version,
    workerVersion: summary.workerVersion,
    nodes: versions.length,
    nodesDone: versions.filter((version) => !differ(version, to)).length,
    ...explain(context, member, to, checks),
    startedAt: optionalTimestamp(startedAt),
    startedBy,
    endedAt: optionalTimestamp(ended?.at),
    checks: checks?.filter(({ result }) => result !== "passed"),
    workloadReadAt,
  };
}
