import { clusterPath, clusterRequest } from "@/components/cluster/cluster-url";
import { ClusterStatus } from "@/components/fleet/cluster-status";
import { useManagementCluster } from "@/components/fleet/fleet-context";
import { useView } from "@/components/live/use-view";
import { DialogLink } from "@/components/ui/dialog";
import type { Action } from "@/lib/api/actions";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { Part } from "./part";

/** A remedy that works can uncover the next, so "Resolved" alone would send the reader back to bed too soon. */
export function Aftermath({
  action: { managementCluster, cluster },
  onLeave,
}: {
  action: Action;
  onLeave: () => void;
}) {
  const mode = useManagementCluster(managementCluster)?.mode;
  const id = clusterIdOf(managementCluster, cluster);
  return (
    <>
      {id.namespace && id.name && <ClusterNow id={id} onLeave={onLeave} />}
      {mode && mode !== "live" && (
        <p className="text-muted">
          No controller acts on the copy in memory, so what one would do next does not happen.
        </p>
      )}
    </>
  );
}

function ClusterNow({ id, onLeave }: { id: ClusterId; onLeave: () => void }) {
  const summary = useView(clusterRequest(id)).data?.summary;
  if (!summary) return null;
  return (
    <Part title="The cluster now">
      <p className="flex flex-wrap items-center gap-x-3">
        <DialogLink href={clusterPath(id)} onLeave={onLeave} className="text-link font-semibold">
          {id.name}
        </DialogLink>
        <ClusterStatus cluster={summary} />
        {summary.reason}
      </p>
    </Part>
  );
}
