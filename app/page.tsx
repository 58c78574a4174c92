import { createLoader, type SearchParams } from "nuqs/server";
import { TriagePage } from "@/components/triage/triage-page";
import { findingRequest, isAmongRows, triageRequest, triageUrl } from "@/components/triage/triage-url";
import { page } from "./_server/access";
import { Prefetched } from "./_server/prefetched";

const loadUrl = createLoader(triageUrl);

export default page(async ({ fleet }, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const { limit, finding } = await loadUrl(searchParams);
  const triage = triageRequest(limit);
  const linked = finding && !isAmongRows(fleet.view(triage), finding) ? [findingRequest(finding)] : [];
  return (
    <Prefetched fleet={fleet} views={[triage, ...linked]}>
      <TriagePage />
    </Prefetched>
  );
});
