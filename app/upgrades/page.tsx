import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { UpgradesPage } from "@/components/upgrades/upgrades-page";
import {
  finishedOptions,
  finishedRequest,
  fleetReadinessRequest,
  upgradesRequest,
  upgradesUrl,
  versionsRequest,
} from "@/components/upgrades/upgrades-url";
import { TARGET_VERSION } from "@/lib/api/vocabulary";

const loadUrl = createLoader(upgradesUrl);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const url = await loadUrl(searchParams);
  const views = [
    versionsRequest(url),
    ...(url.tab === "progress" ? [upgradesRequest(url)] : []),
    ...(url.tab === "readiness" && TARGET_VERSION.test(url.to) ? [fleetReadinessRequest(url)] : []),
  ];
  return (
    <Prefetched views={views} polled={url.tab === "finished" ? [finishedOptions(finishedRequest(url))] : []}>
      <UpgradesPage />
    </Prefetched>
  );
});
