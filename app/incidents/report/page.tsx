import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { ReportPage } from "@/components/report/report-page";
import { reportOptions, reportRequest, reportUrl } from "@/components/report/report-url";

const loadUrl = createLoader(reportUrl);

export default page(async ({ fleet }, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const query = reportRequest(await loadUrl(searchParams), fleet.view({ view: "fleet" }).labels);
  return (
    <Prefetched polled={[reportOptions(query)]}>
      <ReportPage />
    </Prefetched>
  );
});
