import { clusterIdOf } from "@/lib/api/cluster-id";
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

/** By management cluster, the `namespace/name` of each cluster that a finding holds up and nobody has silenced. */
const heldUpBy = derived((findings: readonly Finding[]) => {
  const blocking = findings.filter((finding) => isBlocking(finding) && !finding.silence);
  const places = groupById(blocking, ({ managementCluster }) => managementCluster);
  const names = new Map([...places].map(([name, here]) => [name, new Set(here.flatMap(({ clusters }) => clusters))]));
  return {
    total: [...names.values()].reduce((sum, { size }) => sum + size, 0),
    statesIn: derived((clusters: readonly ClusterSummary[]) =>
      countStates(clusters.filter((it) => names.get(it.managementCluster)?.has(`${it.namespace}/${it.name}`))),
    ),
  };
});

const clusterOf = ({ managementCluster, clusters }: Finding): string =>
  clusterIdOf(managementCluster, clusters[0]).name;

/** Adds what depends on the caller: their rights, and what they may see of its incident. */
type Annotate = (finding: Finding) => Finding & Pick<FindingRow, "maySilence">;

function toGroup(findings: readonly [Finding, ...Finding[]], annotate: Annotate): FindingGroup {
  const members = findings.slice(0, MOST_IN_A_GROUP).sort((a, b) => compareNaturally(clusterOf(a), clusterOf(b)));
  const offers = members.flatMap(({ remedies }) => remedies);
  return {
    key: groupKeyOf(findings[0]),
    size: findings.length,
    clusterCount: countClusters(findings),
    members: members.map((member) => {
      const { id, severity, stale, silence, incident, maySilence = false } = annotate(member);
      return { id, severity, stale, silence, incident, cluster: clusterOf(member), maySilence };
    }),
    offers: [...groupById(offers, ({ remedy }) => remedy).values()].flatMap((same) => same.slice(0, MOST_IN_A_GROUP)),
  };
}

/** One row for each finding, or each group of alike ones. */
const toRows = (findings: readonly Finding[], limit: number, annotate: Annotate): FindingRow[] =>
  groupAlike(findings, (finding) => finding, groupKeyOf)
    .slice(0, limit)
    .map((alike) => ({
      ...toRow(annotate(alike[0])),
      group: alike.length > 1 ? toGroup(alike, annotate) : undefined,
    }));

export function triageView(
  diagnosis: DiagnosisResults,
  silences: SilenceMap,
  limit: number,
  filter: FindingFilter = {},
  annotate: Annotate = (finding) => finding,
): Omit<TriageView, "rollouts" | "rollingOut" | "silencesWithoutFinding"> {
  const all = markSilenced(diagnosis.findings(), silences);
  const whole = {
    findings: all.filter(needsAttention),
    pending: diagnosis.pending(),
    advisories: all.filter(({ severity, silence }) => severity === "info" && !silence),
    silenced: all.filter(({ silence }) => silence),
  };
  const narrow = (list: readonly Finding[]) => filterFindings(diagnosis, list, filter);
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
    rules: [...new Set([...all, ...whole.pending].map(({ rule }) => rule))].sort(),
    findings: toRows(findings, limit, annotate),
    findingCount: whole.findings.length,
    clustersHeldUp: heldUpBy(all).total,
    statesHeldUp: heldUpBy(all).statesIn(diagnosis.clusters()),
    causeCount: whole.findings.filter(isBlocking).length,
    pending: toRows(pending, limit, (finding) => finding),
    pendingCount: whole.pending.length,
    advisories: toRows(advisories, limit, annotate),
    advisoryCount: whole.advisories.length,
    silenced: toRows(silenced, limit, annotate),
    silencedCount: whole.silenced.length,
  };
}
