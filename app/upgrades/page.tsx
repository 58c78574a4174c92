import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";

const loadUrl = createLoader(upgradesUrl);

export default page(async ({ fleet }, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const url = await loadUrl(searchParams);
  const views = [
    versionsRequest(url),
    ...(url.tab === "progress" ? [upgradesRequest(url)] : []),
    ...(url.tab === "readiness" && TARGET_VERSION.test(url.to) ? [fleetReadinessRequest(url)] : []),
  ];
  return (
    <Prefetched fleet={fleet} views={views}>
      <UpgradesPage />
    </Prefetched>
  );
});
