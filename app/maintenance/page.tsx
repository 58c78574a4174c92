import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { MaintenancePage } from "@/components/silences/maintenance-page";
import { windowList, windowsRequest } from "@/components/silences/maintenance-url";

export default page(async ({ me }, { searchParams }: UrlProps) => (
  <Prefetched views={[windowsRequest(await windowList.load(searchParams))]}>
    <MaintenancePage isOperator={me.rights.some(({ role }) => role === "operator")} />
  </Prefetched>
));
