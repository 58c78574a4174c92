import type { Silence } from "@/lib/api/silences";
import type { SilenceMap } from "@/lib/views/silences";
import type { ScopeFilter } from "./scope-filter";
import { WITHHELD } from "./wording";

/** For a silence whose object is in scope. */
export function scopeSilence(filter: ScopeFilter, silence: Silence): Silence {
  const { managementCluster, cluster, rule = "" } = silence;
  const seesCluster = filter.scope.sees(managementCluster, cluster?.split("/")[0] ?? "");
  return {
    ...silence,
    summary: filter.storedSummary({ ...silence, rule }),
    cluster: seesCluster ? cluster : undefined,
    clusterIds: silence.clusterIds?.filter((id) => filter.scope.sees(id.managementCluster, id.namespace)),
  };
}

/** A maintenance window belongs to its own namespace, or to the whole management cluster, and not to the finding's. */
const seesWhole = ({ scope }: ScopeFilter, { managementCluster, namespace, object, maintenance }: Silence): boolean =>
  maintenance ? scope.sees(managementCluster, namespace) : scope.seesObject(managementCluster, object);

/** A finding outside the scope still shows that it is silenced, but not by whom or why. */
export const scopeSilenceMarks = (filter: ScopeFilter, silences: SilenceMap): SilenceMap =>
  new Map(
    [...silences].map(([id, silence]) => [
      id,
      seesWhole(filter, silence)
        ? scopeSilence(filter, silence)
        : { ...silence, actor: "an operator", reason: WITHHELD },
    ]),
  );
