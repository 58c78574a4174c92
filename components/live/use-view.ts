import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ViewOf, ViewRequest } from "@/server/features/queries";
import { viewQuery } from "./view-query";

interface Options {
  enabled?: boolean;
  /** Shows the answer to the request before, until this one arrives. Not across a time of being disabled. */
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
