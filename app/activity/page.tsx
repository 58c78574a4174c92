import { dehydrate, QueryClient } from "@tanstack/react-query";
import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { ActivityPage } from "@/components/activity/activity-page";
import { activityRequest, activityUrl } from "@/components/activity/activity-url";
import { HydrateOnce } from "@/components/live/hydrate-once";
import { auditQuery } from "@/components/remedy/remedy-api";

const loadUrl = createLoader(activityUrl);

export default page(async ({ actions }, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const query = activityRequest(await loadUrl(searchParams));
  const client = new QueryClient();
  await client.prefetchQuery({ queryKey: auditQuery(query).queryKey, queryFn: () => actions.list(query) });
  return (
    <HydrateOnce state={dehydrate(client)}>
      <ActivityPage />
    </HydrateOnce>
  );
});
