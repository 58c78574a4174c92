import { parseAsInteger, parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import type { ViewRequest } from "@/lib/api/views";
import { ROLLOUT_STATES } from "@/lib/api/vocabulary";

export const ROWS_PER_PAGE = 25;

export const rolloutsUrl = {
  state: parseAsStringLiteral(ROLLOUT_STATES),
  managementCluster: parseAsString.withDefault(""),
  offset: parseAsInteger.withDefault(0),
};

export const rolloutsRequest = ({ state, managementCluster, offset }: inferParserType<typeof rolloutsUrl>) =>
  ({
    view: "rollouts",
    state: state ?? undefined,
    managementCluster: managementCluster || undefined,
    offset: Number.isSafeInteger(offset) ? Math.max(offset, 0) : 0,
    limit: ROWS_PER_PAGE,
  }) satisfies ViewRequest;
