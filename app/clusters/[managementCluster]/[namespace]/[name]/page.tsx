import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ClusterPage } from "@/components/cluster/cluster-page";
import { clusterIdFromPath, clusterRequest, clusterUrl, objectRequest } from "@/components/cluster/cluster-url";
import type { ClusterId } from "@/lib/api/clusters";

const loadUrl = createLoader(clusterUrl);

interface Props {
  params: Promise<ClusterId>;
  searchParams: Promise<SearchParams>;
}

export default page(async ({ fleet }, { params, searchParams }: Props) => {
  const id = clusterIdFromPath(await params);
  const { object } = await loadUrl(searchParams);
  return (
    <Prefetched
      fleet={fleet}
      views={[clusterRequest(id), ...(object ? [objectRequest(id.managementCluster, object)] : [])]}
    >
      <ClusterPage id={id} />
    </Prefetched>
  );
});
