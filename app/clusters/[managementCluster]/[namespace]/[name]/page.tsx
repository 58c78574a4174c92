import { createLoader } from "nuqs/server";
import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ClusterPage } from "@/components/clusters/cluster-page";
import {
  clusterIdFromPath,
  clusterRequest,
  clusterUrl,
  machinesRequest,
  objectRequest,
  timelineOptions,
  timelineRequest,
} from "@/components/clusters/clusters-url";
import { readinessRequest } from "@/components/moves/moves-url";
import type { ClusterId } from "@/lib/api/clusters";

export default page(async (_, { params, searchParams }: UrlProps<ClusterId>) => {
  const id = clusterIdFromPath(await params);
  const { object, tab, ...url } = await createLoader(clusterUrl)(searchParams);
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
