import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import {
  finishedOptions,
  finishedRequest,
  fleetReadinessRequest,
  upgradeList,
  upgradesRequest,
  versionsRequest,
} from "@/components/rollouts/rollouts-url";
import { UpgradesPage } from "@/components/rollouts/upgrades-page";
import { TARGET_VERSION } from "@/lib/api/vocabulary";

export default page(async (_, { searchParams }: UrlProps) => {
  const url = await upgradeList.load(searchParams);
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
