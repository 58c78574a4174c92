import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { FinishedPage } from "@/components/rollouts/finished-page";
import { finishedList, finishedOptions, finishedRequest } from "@/components/rollouts/rollouts-url";

export default page(async (_, { searchParams }: UrlProps) => (
  <Prefetched polled={[finishedOptions(finishedRequest(await finishedList.load(searchParams)))]}>
    <FinishedPage />
  </Prefetched>
));
