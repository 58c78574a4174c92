import { parseAsInteger, parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { validOffset } from "@/components/ui/offset";
import { ROLLOUT_STATES } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/features/queries";

export const ROWS_PER_PAGE = 25;

export const rolloutsUrl = {
  state: parseAsStringLiteral(ROLLOUT_STATES),
  managementCluster: parseAsString.withDefault(""),
  ...labelSelectorUrl,
  offset: parseAsInteger.withDefault(0),
};

export const rolloutsRequest = ({
  state,
  managementCluster,
  labelSelector,
  offset,
}: inferParserType<typeof rolloutsUrl>) =>
  ({
    view: "rollouts",
    state: state ?? undefined,
    managementCluster: managementCluster || undefined,
    labelSelector: validSelector(labelSelector),
    offset: validOffset(offset),
    limit: ROWS_PER_PAGE,
  }) satisfies ViewRequest;
