import { homeOf } from "@/lib/capi/tenancy";
import type { Episode } from "@/lib/history/episode";
import type { Wording } from "@/lib/history/wording";
import type { Lens } from "@/server/auth/scope/lens";

/** Each wording is narrowed by itself, because a finding's object and evidence may move to another namespace. */
export function scopeEpisode(lens: Lens, episode: Episode): Episode {
  const { managementCluster, finding } = episode;
  const scopeSummary = ({ object, summary }: Pick<Wording, "object" | "summary">) => ({
    object: lens.object(managementCluster, object),
    summary: lens.keptSummary({ rule: finding.rule, managementCluster, object, summary }),
  });
  const isInScope = ({ managementCluster, object, detail }: NonNullable<Wording["message"]>) =>
    lens.scope.seesObject(managementCluster, object) && lens.text(detail, homeOf(object)) === detail;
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
