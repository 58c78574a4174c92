import type { ClusterId } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";
import type { Silence } from "@/lib/api/silences";
import { clusterIdOf, sameCluster } from "@/lib/api/vocabulary";
import { severityRank } from "@/lib/diagnosis/finding";

/** Those in force, by the id of their finding. */
export type SilenceMap = ReadonlyMap<string, Silence>;

export const NO_SILENCES: SilenceMap = new Map();

export const isWorseThan = (finding: Pick<Finding, "severity">, accepted: Pick<Silence, "severity">): boolean =>
  severityRank(finding) < severityRank(accepted);

/** The clusters that its finding held up when it was silenced. */
export const madeFor = ({ managementCluster, cluster, clusterIds }: Silence): ClusterId[] =>
  clusterIds ?? (cluster ? [clusterIdOf(managementCluster, cluster)] : []);

export const wasMadeFor = (silence: Silence, id: ClusterId): boolean =>
  madeFor(silence).some((heldUp) => sameCluster(heldUp, id));

/** Why a finding is no longer what was silenced. Undefined while it is. */
export function whyOutgrown(finding: Finding, silence: Silence): string | undefined {
  if (isWorseThan(finding, silence)) return `The finding became ${finding.severity}`;
  const isCovered = (cluster: string) => madeFor(silence).some(({ namespace }) => cluster.startsWith(`${namespace}/`));
  return silence.endsIfSpread && !finding.clusters.every(isCovered)
    ? "The finding spread to another namespace"
    : undefined;
}

/** A silence stops applying as soon as its finding gets worse, even before the database records that. */
export function markSilenced(findings: readonly Finding[], silences: SilenceMap): readonly Finding[] {
  if (silences.size === 0) return findings;
  return findings.map((finding) => {
    const silence = silences.get(finding.id);
    if (!silence || whyOutgrown(finding, silence)) return finding;
    const { id, actor, reason, createdAt, expiresAt, maintenance } = silence;
    return { ...finding, silence: { id, actor, reason, createdAt, expiresAt, ...(maintenance && { maintenance }) } };
  });
}
