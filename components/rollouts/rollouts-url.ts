import { parseAsStringLiteral } from "nuqs/server";
import { defineList, FLEET_FILTERS, parseAsText, type UrlOf } from "@/components/list/define-list";
import { polled } from "@/components/live/api";
import type { ClusterId } from "@/lib/api/clusters";
import type { FinishedQuery } from "@/lib/api/rollouts";
import { ROLLOUT_STATES, UPGRADE_PHASES, VERDICTS } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/features/queries";

export const rolloutList = defineList({ filters: { ...FLEET_FILTERS, state: parseAsStringLiteral(ROLLOUT_STATES) } });

export const rolloutsRequest = (url: UrlOf<typeof rolloutList>) =>
  ({ view: "rollouts", ...rolloutList.filterOf(url), ...rolloutList.pageOf(url) }) satisfies ViewRequest;

export const upgradeList = defineList({
  filters: { ...FLEET_FILTERS, phase: parseAsStringLiteral(UPGRADE_PHASES), verdict: parseAsStringLiteral(VERDICTS) },
  state: {
    tab: parseAsStringLiteral(["progress", "readiness", "finished"]).withDefault("progress"),
    /** The version to check readiness for. */
    to: parseAsText,
  },
});

type UpgradesUrl = UrlOf<typeof upgradeList>;

/** The filters that all three tabs share. */
function selectionOf(url: UpgradesUrl) {
  const { managementCluster, labelSelector } = upgradeList.filterOf(url);
  return { managementCluster, labelSelector };
}

export const versionsRequest = (url: UpgradesUrl) => ({ view: "versions", ...selectionOf(url) }) satisfies ViewRequest;

export const upgradesRequest = (url: UpgradesUrl) =>
  ({
    view: "upgrades",
    ...selectionOf(url),
    phase: url.phase ?? undefined,
    ...upgradeList.pageOf(url),
  }) satisfies ViewRequest;

export const fleetReadinessRequest = (url: UpgradesUrl) =>
  ({
    view: "upgradeReadiness",
    to: url.to,
    ...selectionOf(url),
    verdict: url.verdict ?? undefined,
    ...upgradeList.pageOf(url),
  }) satisfies ViewRequest;

export const finishedRequest = (url: UpgradesUrl): FinishedQuery => ({
  ...selectionOf(url),
  cursor: String(url.offset),
  limit: upgradeList.pageSize,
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
