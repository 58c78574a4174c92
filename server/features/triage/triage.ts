import { clusterIdOf, clusterKey } from "@/lib/api/cluster-id";
import type { ClusterSummary } from "@/lib/api/clusters";
import { isBlocking } from "@/lib/api/finding-words";
import type { Finding, FindingFilter } from "@/lib/api/findings";
import type { FindingGroup, FindingRow, TriageView } from "@/lib/api/views";
import { MOST_IN_A_GROUP } from "@/lib/api/vocabulary";
import { compareNaturally } from "@/lib/diagnosis/cluster-list";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { groupById } from "@/lib/kube/group-by";
import { derived } from "@/lib/kube/memoize";
import { markSilenced, type SilenceMap } from "@/lib/silences/silences";
import { countStates } from "@/server/features/clusters/list";
import { countClusters, filterFindings, groupAlike, groupKeyOf, toRow } from "@/server/features/findings/rows";

const needsAttention = ({ severity, silence }: Finding): boolean => severity !== "info" && !silence;

function clustersHeldUpBy(blocking: readonly Finding[]) {
  const ids = blocking.flatMap(({ managementCluster, clusters }) =>
    clusters.map((cluster) => clusterIdOf(managementCluster, cluster)),
  );
  const distinct = [...new Map(ids.map((id) => [clusterKey(id), id])).values()];
  // Counted again only when a cluster's row has changed.
  const count = derived((_rows: readonly ClusterSummary[], diagnosis: DiagnosisResults) =>
    countStates(distinct.flatMap((id) => diagnosis.cluster(id)?.summary ?? [])),
  );
  return { total: distinct.length, statesIn: (diagnosis: DiagnosisResults) => count(diagnosis.clusters(), diagnosis) };
}

const sortOut = derived((all: readonly Finding[]) => {
  const findings = all.filter(needsAttention);
  const blocking = findings.filter(isBlocking);
  return {
    findings,
    advisories: all.filter(({ severity, silence }) => severity === "info" && !silence),
    silenced: all.filter(({ silence }) => silence),
    causeCount: blocking.length,
    heldUp: clustersHeldUpBy(blocking),
  };
});

const rulesOf = derived((findings: readonly Finding[]) => new Set(findings.map(({ rule }) => rule)));

const clusterOf = ({ managementCluster, clusters }: Finding): string =>
  clusterIdOf(managementCluster, clusters[0]).name;

/** Adds what depends on the caller: their rights, and what they may see of its incident. */
type Annotate = <Row extends Finding>(finding: Row) => Row & Pick<FindingRow, "maySilence">;

const groupsIn = derived((findings: readonly Finding[]) => groupAlike(findings, (finding) => finding, groupKeyOf));

const describeGroup = derived((findings: readonly [Finding, ...Finding[]]) => {
  const members = findings.slice(0, MOST_IN_A_GROUP).sort((a, b) => compareNaturally(clusterOf(a), clusterOf(b)));
  const offers = members.flatMap(({ remedies }) => remedies);
  return {
    key: groupKeyOf(findings[0]),
    size: findings.length,
    clusterCount: countClusters(findings),
    members,
    offers: [...groupById(offers, ({ remedy }) => remedy).values()].flatMap((same) => same.slice(0, MOST_IN_A_GROUP)),
  };
});

function toGroup(findings: readonly [Finding, ...Finding[]], annotate: Annotate): FindingGroup {
  const group = describeGroup(findings);
  const members = group.members.map((member) => {
    const { id, severity, stale, silence, incident, maySilence = false } = annotate(member);
    return { id, severity, stale, silence, incident, cluster: clusterOf(member), maySilence };
  });
  return { ...group, members };
}

/** One row for each finding, or each group of alike ones. */
const toRows = (findings: readonly Finding[], limit: number, annotate: Annotate): FindingRow[] =>
  groupsIn(findings)
    .slice(0, limit)
    .map((alike) => ({
      ...annotate(toRow(alike[0])),
      group: alike.length > 1 ? toGroup(alike, annotate) : undefined,
    }));

export function triageView(
  diagnosis: DiagnosisResults,
  silences: SilenceMap,
  limit: number,
  filter: Pick<FindingFilter, "managementCluster" | "rule" | "severity" | "labelSelector"> = {},
  annotate: Annotate = (finding) => finding,
): Omit<TriageView, "rollouts" | "rollingOut" | "silencesWithoutFinding"> {
  const all = markSilenced(diagnosis.findings(), silences);
  const whole = { ...sortOut(all), pending: diagnosis.pending() };
  const isFiltered = [filter.managementCluster, filter.rule, filter.severity, filter.labelSelector].some(Boolean);
  const narrow = (list: readonly Finding[]) => (isFiltered ? filterFindings(diagnosis, list, filter) : list);
  const [findings, pending] = [narrow(whole.findings), narrow(whole.pending)];
  const [advisories, silenced] = [narrow(whole.advisories), narrow(whole.silenced)];
  return {
    states: countStates(diagnosis.clusters()),
    matching: {
      findings: findings.length,
      pending: pending.length,
      advisories: advisories.length,
      silenced: silenced.length,
    },
    rules: [...new Set([...rulesOf(all), ...rulesOf(whole.pending)])].sort(),
    findings: toRows(findings, limit, annotate),
    findingCount: whole.findings.length,
    clustersHeldUp: whole.heldUp.total,
    statesHeldUp: whole.heldUp.statesIn(diagnosis),
    causeCount: whole.causeCount,
    pending: toRows(pending, limit, (finding) => finding),
    pendingCount: whole.pending.length,
    advisories: toRows(advisories, limit, annotate),
    silenced: toRows(silenced, limit, annotate),
    silencedCount: whole.silenced.length,
  };
}
