import { Notice } from "@/components/ui/notice";
import { listNames } from "@/lib/api/words";
import { useFleet } from "./fleet-context";
import { isFullyRead, SYNC_PHRASES } from "./sync-status";

/** A management cluster that was never read has no rows to mark, so a list must say that it may be short. */
export function SyncNotice() {
  const unseen = useFleet().managementClusters.filter((managementCluster) => !isFullyRead(managementCluster));
  if (unseen.length === 0) return null;
  const reasons = unseen.map(
    ({ name, syncStatus, problem }) => `${name} ${SYNC_PHRASES[syncStatus]}${problem ? ` (${problem})` : ""}`,
  );
  return (
    <Notice tone="warning" title="Clusters may be missing.">
      {listNames(reasons)}.
    </Notice>
  );
}
