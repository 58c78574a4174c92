import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { withPolled } from "@/app/_server/prefetched";
import { ActivityPage } from "@/components/activity/activity-page";
import { activityRequest, activityUrl } from "@/components/activity/activity-url";
import { auditQuery } from "@/components/remedy/remedy-api";

const loadUrl = createLoader(activityUrl);

export default page(async ({ actions }, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const query = activityRequest(await loadUrl(searchParams));
  return withPolled(auditQuery(query).queryKey, () => actions.list(query), <ActivityPage />);
});
