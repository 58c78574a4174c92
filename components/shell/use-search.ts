import { keepPreviousData, queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { get, TIMEOUT_MS } from "@/components/live/api";
import { useView } from "@/components/live/use-view";
import { fetchView } from "@/components/live/view-query";
import type { ObjectSearchResult } from "@/lib/api/clusters";
import type { SearchView } from "@/lib/api/views";

export type SearchAnswer = SearchView & ObjectSearchResult;

const TYPING_PAUSE_MS = 120;

/** Not a live view, because the server reads every object for it. */
const objectsQuery = (text: string) =>
  queryOptions({
    queryKey: ["objects", text],
    async queryFn({ signal }) {
      // The next letter aborts this one before it is sent.
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      const either = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
      return get("/api/v1/search", { text }, either);
    },
    gcTime: 0,
    retry: false,
    networkMode: "always",
  });

/** `shown` may be about an earlier text. `answer` is about this one, and `fetchAnswer` waits for it. */
export function useSearch(text: string) {
  const client = useQueryClient();
  const request = { view: "search", text } as const;
  const enabled = text !== "";
  const view = useView(request, { enabled, keepPrevious: true });
  const objects = useQuery({ ...objectsQuery(text), enabled, placeholderData: enabled ? keepPreviousData : undefined });
  const shown = enabled && view.data ? { objects: [], hasMore: false, ...view.data, ...objects.data } : undefined;
  const isCurrent = !view.isPlaceholderData && objects.isSuccess && !objects.isPlaceholderData;

  async function fetchAnswer(): Promise<SearchAnswer> {
    const [first, second] = await Promise.all([fetchView(request), client.fetchQuery(objectsQuery(text))]);
    return { ...first, ...second };
  }

  return { shown, answer: isCurrent ? shown : undefined, error: view.error ?? objects.error, fetchAnswer };
}
