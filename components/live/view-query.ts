import { queryOptions } from "@tanstack/react-query";
import type { ViewOf, ViewRequest } from "@/server/features/queries";
import { send, TIMEOUT_MS } from "./api";
import { viewKey, viewParameters } from "./view-key";

export const fetchView = <Request extends ViewRequest>(request: Request) =>
  send<ViewOf<Request>>(`/api/internal/view?${viewParameters([request])}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });

export const viewQuery = <Request extends ViewRequest>(request: Request) =>
  queryOptions({
    queryKey: viewKey(request),
    queryFn: () => fetchView(request),
    // The stream keeps a view current, and also delivers one whose first fetch failed.
    staleTime: Infinity,
    retry: false,
    // Loopback works while the browser believes that it is offline.
    networkMode: "always",
  });
