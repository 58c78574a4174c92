import { createLoader, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { MovesPage } from "@/components/moves/moves-page";
import { movesRequest, movesUrl, namespacesRequest, openPlace, readinessRequest } from "@/components/moves/moves-url";

const loadUrl = createLoader(movesUrl);

export default page(async (_, { searchParams }: { searchParams: Promise<SearchParams> }) => {
  const url = await loadUrl(searchParams);
  const place = openPlace(url);
  const views = [movesRequest(url), namespacesRequest(url), ...(place ? [readinessRequest(place, url.target)] : [])];
  return (
    <Prefetched views={views}>
      <MovesPage />
    </Prefetched>
  );
});
