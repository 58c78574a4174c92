import { clusterIdOf, sameCluster } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Silence } from "@/lib/api/silences";
import { severityRank } from "@/lib/diagnosis/finding";
import { subjectOf } from "@/lib/diagnosis/recorded-ids";
import { derived } from "@/lib/kube/memoize";
import { days } from "@/lib/kube/time";

/** How long a silence or a maintenance window may last. */
export const LONGEST_SILENCE = days(30);

/** The silences in force, by the id of their finding. */
export type SilenceMap = ReadonlyMap<string, Silence>;

export const NO_SILENCES: SilenceMap = new Map();

export const isWorseThan = (finding: Pick<Finding, "severity">, accepted: Pick<Silence, "severity">): boolean =>
  severityRank(finding) < severityRank(accepted);

/** The clusters that its finding held up when it was silenced. */
export const madeFor = ({ managementCluster, cluster, clusterIds }: Silence): ClusterId[] =>
  clusterIds ?? (cluster ? [clusterIdOf(managementCluster, cluster)] : []);

export const wasMadeFor = (silence: Silence, id: ClusterId): boolean =>
  madeFor(silence).some((heldUp) => sameCluster(heldUp, id));

const hasSpread = ({ clusters }: Finding, silence: Silence): boolean =>
  !clusters.every((cluster) => madeFor(silence).some(({ namespace }) => cluster.startsWith(`${namespace}/`)));

/** Why a finding is no longer what was silenced. Undefined while it is. */
export function whyOutgrown(finding: Finding, silence: Silence): string | undefined {
  if (isWorseThan(finding, silence)) return `The finding became ${finding.severity}`;
  return silence.endsIfSpread && hasSpread(finding, silence) ? "The finding spread to another namespace" : undefined;
}

/**
 * Gives each silence to its finding: the one with its id, or else one about the same rule and object. So a silence
 * outlasts a change in how ids are built.
 */
export function assignSilences(silences: readonly Silence[], findings: readonly Finding[]): SilenceMap {
  const assigned = new Map(silences.map((silence) => [silence.findingId, silence]));
  if (assigned.size === 0) return assigned;
  const open = new Set(findings.map(({ id }) => id));
  const unassigned = new Map(silences.filter(({ findingId }) => !open.has(findingId)).map((it) => [subjectOf(it), it]));
  for (const finding of unassigned.size > 0 ? findings : []) {
    const silence = assigned.has(finding.id) ? undefined : unassigned.get(subjectOf(finding));
    // A silence must not come to cover the clusters of other teams.
    if (!silence || (madeFor(silence).length > 0 && hasSpread(finding, silence))) continue;
    unassigned.delete(subjectOf(finding));
    assigned.delete(silence.findingId);
    assigned.set(finding.id, { ...silence, findingId: finding.id });
  }
  return assigned;
}

const markedBy = derived((silences: SilenceMap) => {
  const mark = derived((finding: Finding) => {
    const silence = silences.get(finding.id);
    // A silence stops applying as soon as its finding gets worse, even before the database records that.
    return !silence || whyOutgrown(finding, silence) ? finding : { ...finding, silence: markOf(silence) };
  });
  return derived((findings: readonly Finding[]) => findings.map(mark));
});

/** The same array until the findings or the silences change, so that what is derived from it is kept too. */
export const markSilenced = (findings: readonly Finding[], silences: SilenceMap): readonly Finding[] =>
  silences.size === 0 ? findings : markedBy(silences)(findings);

/** What a finding or an incident shows of its silence. */
export function markOf({
  id,
  actor,
  reason,
  createdAt,
  expiresAt,
  maintenance,
}: Silence): NonNullable<Finding["silence"]> {
  return { id, actor, reason, createdAt, expiresAt, ...(maintenance && { maintenance }) };
}
