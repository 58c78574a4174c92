import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ProvidersPage } from "@/components/providers/providers-page";
import { providerList, providersRequest } from "@/components/providers/providers-url";

export default page(async (_, { searchParams }: UrlProps) => (
  <Prefetched views={[providersRequest(await providerList.load(searchParams))]}>
    <ProvidersPage />
  </Prefetched>
));
