import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { objectRequest } from "@/components/cluster/cluster-url";
import { ObjectPage } from "@/components/cluster/object-page";
import { objectUrl } from "@/components/cluster/object-url";

const loadUrl = createLoader(objectUrl);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const { managementCluster, key } = await loadUrl(searchParams);
  return (
    <Prefetched views={[objectRequest(managementCluster, key)]}>
      <ObjectPage managementCluster={managementCluster} objectKey={key} />
    </Prefetched>
  );
});
