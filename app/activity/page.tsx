import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ActivityPage } from "@/components/history/activity-page";
import { activityList, activityRequest } from "@/components/history/history-url";
import { auditQuery } from "@/components/remedies/remedies";

export default page(async (_, { searchParams }: UrlProps) => {
  const query = activityRequest(await activityList.load(searchParams));
  return (
    <Prefetched polled={[auditQuery(query)]}>
      <ActivityPage />
    </Prefetched>
  );
});
