import { queryOptions, useQuery } from "@tanstack/react-query";
import { useState } from "react";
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
  });

interface Options {
  enabled?: boolean;
  /** Shows the answer to the previous request until the new one arrives. Disabling the view forgets that answer. */
  keepPrevious?: boolean;
}

/** A view that stays live for as long as the component is mounted. */
export function useView<Request extends ViewRequest>(request: Request, { enabled = true, keepPrevious }: Options = {}) {
  const { data, error } = useQuery({ ...viewQuery(request), enabled });
  const [previous, setPrevious] = useState<ViewOf<Request>>();
  const isPlaceholderData = data === undefined && previous !== undefined && enabled && !error;
  const shown = isPlaceholderData ? previous : data;
  if (keepPrevious && shown !== previous) setPrevious(shown);
  return { data: shown, error, isPlaceholderData };
}
