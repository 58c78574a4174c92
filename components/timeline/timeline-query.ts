import { parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { polled } from "@/components/live/api";
import type { TimelineQuery } from "@/lib/api/changes";
import type { ClusterId } from "@/lib/api/clusters";
import { TIMELINE_TYPES } from "@/lib/api/vocabulary";

const ENTRIES_PER_PAGE = 75;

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

export const timelineOptions = (query: TimelineQuery) => polled("/api/v1/timeline", query);
