import { TriagePage } from "@/components/triage/triage-page";
import {
  findingRequest,
  isAmongRows,
  isUnfolded,
  membersRequest,
  rowsOf,
  triageList,
  triageRequest,
} from "@/components/triage/triage-url";
import { page, type UrlProps } from "./_server/access";
import { Prefetched } from "./_server/prefetched";

export default page(async ({ fleet }, { searchParams }: UrlProps) => {
  const url = await triageList.load(searchParams);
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
