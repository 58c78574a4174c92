import { notifyManager, type Query, type QueryClient } from "@tanstack/react-query";
import type { ViewRequest } from "@/server/features/queries";
import { ALL_VIEWS, viewKey } from "./view-key";
import type { ViewUpdate } from "./view-stream";

export type ViewCache = ReturnType<typeof createViewCache>;

/** The stream's side of the query cache: which views are on screen, and how old they are. */
export function createViewCache(client: QueryClient) {
  const queries = client.getQueryCache();
  const confirmedAt = new WeakMap<Query, number>();
  const shownQueries = () => queries.findAll({ queryKey: ALL_VIEWS, type: "active" });

  /** Only what is on screen is streamed or polled, so anything else would come back in a state that no longer holds. */
  function forgetHidden() {
    for (const query of queries.getAll()) if (query.getObserversCount() === 0) queries.remove(query);
  }

  queries.subscribe(({ type }) => {
    // Forgetting waits a moment, because the next page may take the view over in the same render.
    if (type === "observerRemoved") setTimeout(forgetHidden);
  });

  return {
    shown: () => shownQueries().map(({ queryKey }) => queryKey[1] as ViewRequest),

    /** Calls back whenever the views on screen may have changed. */
    subscribe: (listener: () => void) =>
      queries.subscribe(({ type }) => {
        if (type === "observerAdded" || type === "observerRemoved" || type === "observerOptionsUpdated") listener();
      }),

    write(updates: readonly ViewUpdate[], updatedAt: number) {
      notifyManager.batch(() => {
        for (const { request, data } of updates) {
          // A fetch in flight may hold an older state, which the stream would not send again.
          void client.cancelQueries({ queryKey: viewKey(request), exact: true });
          client.setQueryData(viewKey(request), data, { updatedAt });
        }
        forgetHidden();
      });
    },

    confirm(requests: readonly ViewRequest[], at: number) {
      for (const request of requests) {
        const query = queries.find({ queryKey: viewKey(request) });
        if (query) confirmedAt.set(query, at);
      }
    },

    /** When the oldest view on screen was last known to be current. */
    currentAsOf: () =>
      Math.min(
        ...shownQueries()
          .filter(({ state }) => state.data !== undefined)
          .map((query) => confirmedAt.get(query) ?? query.state.dataUpdatedAt),
      ),
  };
}
