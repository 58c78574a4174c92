import { createLoader } from "nuqs/server";
import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { objectRequest, objectUrl } from "@/components/clusters/clusters-url";
import { ObjectPage } from "@/components/clusters/object-detail";

export default page(async (_, { searchParams }: UrlProps) => {
  const { managementCluster, key } = await createLoader(objectUrl)(searchParams);
  return (
    <Prefetched views={[objectRequest(managementCluster, key)]}>
      <ObjectPage managementCluster={managementCluster} objectKey={key} />
    </Prefetched>
  );
});
