import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { MovesPage } from "@/components/moves/moves-page";
import { moveList, movesRequest, namespacesRequest, openPlace, readinessRequest } from "@/components/moves/moves-url";

export default page(async (_, { searchParams }: UrlProps) => {
  const url = await moveList.load(searchParams);
  const place = openPlace(url);
  const views = [movesRequest(url), namespacesRequest(url), ...(place ? [readinessRequest(place, url.target)] : [])];
  return (
    <Prefetched views={views}>
      <MovesPage />
    </Prefetched>
  );
});
