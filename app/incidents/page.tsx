import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { incidentList, incidentsOptions } from "@/components/history/history-url";
import { IncidentsPage } from "@/components/history/incidents-page";

/** To the minute, so that the page's query stays the same while it is rendered. */
const thisMinute = () => new Date().setSeconds(0, 0);

export default page(async (_, { searchParams }: UrlProps) => {
  const now = thisMinute();
  const options = incidentsOptions(await incidentList.load(searchParams), now);
  return (
    <Prefetched polled={[options]}>
      <IncidentsPage loadedAt={now} />
    </Prefetched>
  );
});
