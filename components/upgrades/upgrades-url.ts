import { parseAsInteger, parseAsString, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import { polled } from "@/components/live/api";
import { validOffset } from "@/components/ui/offset";
import type { ClusterId } from "@/lib/api/clusters";
import type { FinishedQuery } from "@/lib/api/rollouts";
import { UPGRADE_PHASES, VERDICTS } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/features/queries";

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

export const finishedOptions = (query: FinishedQuery) => polled("/api/v1/upgrades/finished", query, 15_000);

export const clusterReadinessRequest = ({ managementCluster, namespace, name }: ClusterId, to: string) =>
  ({
    view: "upgradeReadiness",
    to,
    managementCluster,
    cluster: `${namespace}/${name}`,
    offset: 0,
    limit: 1,
  }) satisfies ViewRequest;
