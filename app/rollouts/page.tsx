import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { RolloutsPage } from "@/components/rollouts/rollouts-page";
import { rolloutsRequest, rolloutsUrl } from "@/components/rollouts/rollouts-url";

const loadUrl = createLoader(rolloutsUrl);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => (
  <Prefetched views={[rolloutsRequest(await loadUrl(searchParams))]}>
    <RolloutsPage />
  </Prefetched>
));
