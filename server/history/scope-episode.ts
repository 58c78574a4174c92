import type { Episode } from "@/lib/history/episode";
import type { Wording } from "@/lib/history/wording";
import type { ScopeFilter } from "@/server/auth/scope/scope-filter";

/** Each wording is narrowed by itself, because a finding's object and evidence may move to another namespace. */
export function scopeEpisode(filter: ScopeFilter, episode: Episode): Episode {
  const { managementCluster, finding } = episode;
  const scopeSummary = ({ object, summary }: Pick<Wording, "object" | "summary">) => ({
    object: filter.object(managementCluster, object),
    summary: filter.storedSummary({ rule: finding.rule, managementCluster, object, summary }),
  });
  const isInScope = ({ managementCluster, object }: NonNullable<Wording["message"]>) =>
    filter.scope.seesObject(managementCluster, object);
  const scopeWording = <Kept extends Wording>(wording: Kept): Kept => ({
    ...wording,
    ...scopeSummary(wording),
    message: wording.message && isInScope(wording.message) ? wording.message : undefined,
  });
  return {
    ...episode,
    finding: {
      ...scopeWording(finding),
      revisions: finding.revisions?.map(scopeWording),
      last: finding.last && scopeSummary(finding.last),
    },
  };
}
