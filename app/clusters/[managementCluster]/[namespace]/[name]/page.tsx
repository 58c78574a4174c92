import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ClusterPage } from "@/components/cluster/cluster-page";
import {
  clusterIdFromPath,
  clusterRequest,
  clusterUrl,
  machinesRequest,
  objectRequest,
} from "@/components/cluster/cluster-url";
import { readinessRequest } from "@/components/moves/moves-url";
import { timelineOptions, timelineRequest } from "@/components/timeline/timeline-query";
import type { ClusterId } from "@/lib/api/clusters";

const loadUrl = createLoader(clusterUrl);

interface Props {
  params: Promise<ClusterId>;
  searchParams: Promise<SearchParams>;
}

export default page(async (_, { params, searchParams }: Props) => {
  const id = clusterIdFromPath(await params);
  const { object, tab, ...url } = await loadUrl(searchParams);
  return (
    <Prefetched
      polled={tab === "timeline" ? [timelineOptions(timelineRequest(id, url))] : []}
      views={[
        clusterRequest(id),
        ...(object ? [objectRequest(id.managementCluster, object)] : []),
        ...(tab === "machines" ? [machinesRequest(id, url.offset)] : []),
        ...(tab === "move" ? [readinessRequest(id, url.target)] : []),
      ]}
    >
      <ClusterPage id={id} />
    </Prefetched>
  );
});
