import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { reportList, reportOptions, reportRequest } from "@/components/history/history-url";
import { ReportPage } from "@/components/history/report-page";

export default page(async ({ fleet }, { searchParams }: UrlProps) => {
  const query = reportRequest(await reportList.load(searchParams), fleet.view({ view: "fleet" }).labels);
  return (
    <Prefetched polled={[reportOptions(query)]}>
      <ReportPage />
    </Prefetched>
  );
});
