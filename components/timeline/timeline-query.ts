import { queryOptions } from "@tanstack/react-query";
import { parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { ask, queryString } from "@/components/live/api";
import type { ClusterId } from "@/lib/api/clusters";
import type { TimelineQuery, TimelineResult } from "@/lib/api/timeline";
import { TIMELINE_TYPES } from "@/lib/api/vocabulary";

const ENTRIES_PER_PAGE = 75;
const REFRESH_MS = 2000;
const TIMEOUT_MS = 10_000;

export const timelineUrl = {
  type: parseAsStringLiteral(TIMELINE_TYPES),
  /** The page hides routine condition changes by default, unlike the API. */
  routine: parseAsStringLiteral(["show", "hide"]).withDefault("hide"),
  /** A cursor. Without one the page shows the newest entries. */
  older: parseAsString,
};

export const timelineRequest = (
  id: ClusterId,
  { type, routine, older }: inferParserType<typeof timelineUrl>,
): TimelineQuery => ({
  ...id,
  type: type ?? undefined,
  routine,
  cursor: older ?? undefined,
  limit: ENTRIES_PER_PAGE,
});

/** It comes from the database, which other replicas write too, so it is polled and not streamed. */
export const timelineOptions = (query: TimelineQuery) =>
  queryOptions({
    queryKey: ["timeline", queryString(query)],
    queryFn: () => ask<TimelineResult>(`timeline?${queryString(query)}`, { signal: AbortSignal.timeout(TIMEOUT_MS) }),
    refetchInterval: REFRESH_MS,
    retry: false,
    networkMode: "always",
  });
