import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { MaintenancePage } from "@/components/maintenance/maintenance-page";
import { maintenanceUrl, windowsRequest } from "@/components/maintenance/maintenance-url";

const loadUrl = createLoader(maintenanceUrl);

export default page(async ({ me }, { searchParams }: { searchParams: Promise<SearchParams> }) => (
  <Prefetched views={[windowsRequest(await loadUrl(searchParams))]}>
    <MaintenancePage isOperator={me.rights.some(({ role }) => role === "operator")} />
  </Prefetched>
));
