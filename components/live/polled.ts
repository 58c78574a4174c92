import { queryOptions } from "@tanstack/react-query";
import { ask, queryString } from "./api";

const TIMEOUT_MS = 10_000;

/** What comes from the database is polled and not streamed, because other replicas write it too. */
export const polled = <Result>(route: string, query: Parameters<typeof queryString>[0], everyMs = 2000) =>
  queryOptions({
    queryKey: [route, queryString(query)],
    queryFn: () => ask<Result>(`${route}?${queryString(query)}`, { signal: AbortSignal.timeout(TIMEOUT_MS) }),
    refetchInterval: everyMs,
    retry: false,
    networkMode: "always",
  });
