import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { RolloutsPage } from "@/components/rollouts/rollouts-page";
import { rolloutList, rolloutsRequest } from "@/components/rollouts/rollouts-url";

export default page(async (_, { searchParams }: UrlProps) => (
  <Prefetched views={[rolloutsRequest(await rolloutList.load(searchParams))]}>
    <RolloutsPage />
  </Prefetched>
));
