import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ActivityPage } from "@/components/activity/activity-page";
import { activityRequest, activityUrl } from "@/components/activity/activity-url";
import { auditQuery } from "@/components/remedy/remedy-api";

const loadUrl = createLoader(activityUrl);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const query = activityRequest(await loadUrl(searchParams));
  return (
    <Prefetched polled={[auditQuery(query)]}>
      <ActivityPage />
    </Prefetched>
  );
});
