import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ViewRequest } from "@/server/queries";
import { viewQuery } from "./view-query";

interface Options {
  enabled?: boolean;
  /** Shows the answer to the request before, until this one arrives. */
  keepPrevious?: boolean;
}

/** A view that stays live for as long as the component is mounted. */
export function useView<Request extends ViewRequest>(request: Request, { enabled = true, keepPrevious }: Options = {}) {
  return useQuery({ ...viewQuery(request), enabled, placeholderData: keepPrevious ? keepPreviousData : undefined });
}
