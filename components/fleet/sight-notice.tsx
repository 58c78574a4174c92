import { Notice } from "@/components/ui/notice";
import { listNames } from "@/lib/api/words";
import { useFleet } from "./fleet-context";
import { isInFullSight, SIGHT_PHRASES } from "./sight";

/** A management cluster that was never read has no rows to mark, so a list must say that it may be short. */
export function SightNotice() {
  const unseen = useFleet().managementClusters.filter((managementCluster) => !isInFullSight(managementCluster));
  if (unseen.length === 0) return null;
  const reasons = unseen.map(
    ({ name, sight, problem }) => `${name} ${SIGHT_PHRASES[sight]}${problem ? ` (${problem})` : ""}`,
  );
  return (
    <Notice tone="warning" title="Clusters may be missing.">
      {listNames(reasons)}.
    </Notice>
  );
}
