import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ProvidersPage } from "@/components/providers/providers-page";
import { providersRequest, providersUrl } from "@/components/providers/providers-url";

const loadUrl = createLoader(providersUrl);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => (
  <Prefetched views={[providersRequest(await loadUrl(searchParams))]}>
    <ProvidersPage />
  </Prefetched>
));
