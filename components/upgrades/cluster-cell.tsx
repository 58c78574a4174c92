import { clusterPath } from "@/components/cluster/cluster-url";
import { Place } from "@/components/fleet/place";
import { Link } from "@/components/ui/link";
import { Name } from "@/components/ui/name";
import type { ClusterId } from "@/lib/api/clusters";

export function ClusterCell({ id }: { id: ClusterId }) {
  return (
    <div className="flex flex-col items-start">
      <Link href={clusterPath(id)} className="flex max-w-full font-semibold hover:underline">
        <Name>{id.name}</Name>
      </Link>
      <Place managementCluster={id.managementCluster} className="text-xs text-muted">
        {id.namespace}
      </Place>
    </div>
  );
}
