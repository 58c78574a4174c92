import { queryOptions } from "@tanstack/react-query";
import { parseAsInteger, parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { ask, queryString } from "@/components/live/api";
import { validOffset } from "@/components/ui/offset";
import type { ClusterId } from "@/lib/api/clusters";
import type { FinishedQuery, FinishedResult } from "@/lib/api/upgrades";
import { UPGRADE_PHASES, VERDICTS } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/queries";

export const ROWS_PER_PAGE = 25;

export const UPGRADE_TABS = ["progress", "readiness", "finished"] as const;

export const upgradesUrl = {
  tab: parseAsStringLiteral(UPGRADE_TABS).withDefault("progress"),
  managementCluster: parseAsString.withDefault(""),
  ...labelSelectorUrl,
  phase: parseAsStringLiteral(UPGRADE_PHASES),
  /** The version to check readiness for. */
  to: parseAsString.withDefault(""),
  verdict: parseAsStringLiteral(VERDICTS),
  offset: parseAsInteger.withDefault(0),
};

export type UpgradesUrl = inferParserType<typeof upgradesUrl>;

const selectionOf = ({ managementCluster, labelSelector }: UpgradesUrl) => ({
  managementCluster: managementCluster || undefined,
  labelSelector: validSelector(labelSelector),
});

const pageOf = ({ offset }: UpgradesUrl) => ({ offset: validOffset(offset), limit: ROWS_PER_PAGE });

export const versionsRequest = (url: UpgradesUrl) => ({ view: "versions", ...selectionOf(url) }) satisfies ViewRequest;

export const upgradesRequest = (url: UpgradesUrl) =>
  ({ view: "upgrades", ...selectionOf(url), phase: url.phase ?? undefined, ...pageOf(url) }) satisfies ViewRequest;

export const fleetReadinessRequest = (url: UpgradesUrl) =>
  ({
    view: "upgradeReadiness",
    to: url.to,
    ...selectionOf(url),
    verdict: url.verdict ?? undefined,
    ...pageOf(url),
  }) satisfies ViewRequest;

export const finishedRequest = (url: UpgradesUrl): FinishedQuery => ({
  ...selectionOf(url),
  cursor: validOffset(url.offset) > 0 ? String(Math.min(url.offset, 999_999_999)) : undefined,
  limit: ROWS_PER_PAGE,
});

/** It comes from the database, which other replicas write too, so it is polled and not streamed. */
export const finishedOptions = (query: FinishedQuery) =>
  queryOptions({
    queryKey: ["finished-upgrades", queryString(query)],
    queryFn: () =>
      ask<FinishedResult>(`upgrades/finished?${queryString(query)}`, { signal: AbortSignal.timeout(10_000) }),
    refetchInterval: 15_000,
    retry: false,
    networkMode: "always",
  });

export const clusterReadinessRequest = ({ managementCluster, namespace, name }: ClusterId, to: string) =>
  ({
    view: "upgradeReadiness",
    to,
    managementCluster,
    cluster: `${namespace}/${name}`,
    offset: 0,
    limit: 1,
  }) satisfies ViewRequest;
