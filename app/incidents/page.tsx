import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { IncidentsPage } from "@/components/incidents/incidents-page";
import { incidentsOptions, incidentsUrl } from "@/components/incidents/incidents-url";

const loadUrl = createLoader(incidentsUrl);

/** To the minute, so that the page's query stays the same while it is rendered. */
const thisMinute = () => new Date().setSeconds(0, 0);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const now = thisMinute();
  const { options } = incidentsOptions(await loadUrl(searchParams), now);
  return (
    <Prefetched polled={[options]}>
      <IncidentsPage loadedAt={now} />
    </Prefetched>
  );
});
