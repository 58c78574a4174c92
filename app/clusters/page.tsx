import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ClustersPage } from "@/components/clusters/clusters-page";
import { clusterList, clustersRequest } from "@/components/clusters/clusters-url";

export default page(async (_, { searchParams }: UrlProps) => (
  <Prefetched views={[clustersRequest(await clusterList.load(searchParams), 0)]}>
    <ClustersPage />
  </Prefetched>
));
