import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ClustersPage } from "@/components/clusters/clusters-page";
import { clustersRequest, clustersUrl } from "@/components/clusters/clusters-url";

const loadUrl = createLoader(clustersUrl);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => (
  <Prefetched views={[clustersRequest(await loadUrl(searchParams), 0)]}>
    <ClustersPage />
  </Prefetched>
));
