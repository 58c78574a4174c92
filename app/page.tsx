import { createLoader, type SearchParams } from "nuqs/server";
import { TriagePage } from "@/components/triage/triage-page";
import {
  findingRequest,
  isAmongRows,
  isUnfolded,
  membersRequest,
  rowsOf,
  triageRequest,
  triageUrl,
} from "@/components/triage/triage-url";
import { page } from "./_server/access";
import { Prefetched } from "./_server/prefetched";

const loadUrl = createLoader(triageUrl);

export default page(async ({ fleet }, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const url = await loadUrl(searchParams);
  const triage = triageRequest(url);
  const view = fleet.view(triage);
  const linked = url.finding && !isAmongRows(view, url.finding) ? [findingRequest(url.finding)] : [];
  const members = rowsOf(view).flatMap((row) => (row.group && isUnfolded(row, url) ? membersRequest(row.group) : []));
  return (
    <Prefetched views={[triage, ...linked, ...members]}>
      <TriagePage />
    </Prefetched>
  );
});
