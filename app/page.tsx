import { createLoader, type SearchParams } from "nuqs/server";
import { TriagePage } from "@/components/triage/triage-page";
import { triageRequest, triageUrl } from "@/components/triage/triage-url";
import { page } from "./_server/access";
import { Prefetched } from "./_server/prefetched";

const loadUrl = createLoader(triageUrl);

export default page(async ({ fleet }, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const { limit } = await loadUrl(searchParams);
  return (
    <Prefetched fleet={fleet} views={[triageRequest(limit)]}>
      <TriagePage />
    </Prefetched>
  );
});
