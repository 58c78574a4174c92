import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { RolloutsPage } from "@/components/rollouts/rollouts-page";
import { versionsRequest, waveList, waveRequest } from "@/components/rollouts/rollouts-url";

export default page(async (_, { searchParams }: UrlProps) => {
  const url = await waveList.load(searchParams);
  return (
    <Prefetched views={[waveRequest(url), versionsRequest(url)]}>
      <RolloutsPage />
    </Prefetched>
  );
});
