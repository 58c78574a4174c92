import { createLoader, parseAsStringLiteral, type SearchParams } from "nuqs/server";
import { defineList, FLEET_FILTERS, parseAsOffset, parseAsText, type UrlOf } from "@/components/list/define-list";
import { polled } from "@/components/live/api";
import { finishedUpgradesPath, rolloutsPath } from "@/components/paths";
import type { ClusterId } from "@/lib/api/clusters";
import type { FinishedQuery, WaveFilter } from "@/lib/api/rollouts";
import { TARGET_VERSION, WAVE_FILTERS, type WaveState } from "@/lib/api/vocabulary";
import type { View, ViewRequest } from "@/server/features/queries";

export const waveList = defineList({
  filters: { ...FLEET_FILTERS, state: parseAsStringLiteral(WAVE_FILTERS) },
  state: {
    to: parseAsText,
    allowUnchecked: parseAsText,
    /** The `clusterKey` of the row that is unfolded. */
    open: parseAsText,
    otherOffset: parseAsOffset,
  },
});

type WaveUrl = UrlOf<typeof waveList>;
export type WaveRow = View<"rolloutsPage">["rows"][number];

/** A link may carry a version that is none. The request leaves it out, and the page says so in place of the list. */
export const waveFilterOf = (url: WaveUrl): WaveFilter => ({
  ...waveList.filterOf(url),
  to: TARGET_VERSION.test(url.to) ? url.to : undefined,
  allowUnchecked: url.allowUnchecked || undefined,
});

export const waveRequest = (url: WaveUrl) =>
  ({
    view: "rolloutsPage",
    ...waveFilterOf(url),
    ...waveList.pageOf(url),
    otherOffset: url.otherOffset,
    open: url.open || undefined,
  }) satisfies ViewRequest;

export function versionsRequest(url: WaveUrl) {
  const { managementCluster, labelSelector } = waveList.filterOf(url);
  return { view: "versions", managementCluster, labelSelector } satisfies ViewRequest;
}

export const finishedList = defineList({ filters: FLEET_FILTERS });

export const finishedRequest = (url: UrlOf<typeof finishedList>): FinishedQuery => ({
  ...finishedList.filterOf(url),
  cursor: String(url.offset),
  limit: finishedList.pageSize,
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

const loadUpgradesUrl = createLoader({
  ...FLEET_FILTERS,
  tab: parseAsText,
  to: parseAsText,
  phase: parseAsText,
  verdict: parseAsText,
});

const STATE_BY_PHASE_OR_VERDICT = new Map<string, WaveState>([
  ["stalled", "stalled"],
  ["unknown", "not-checked"],
  ["control-plane", "moving"],
  ["workers", "moving"],
  ["done", "done"],
  ["blocked", "would-stall"],
  ["unchecked", "not-checked"],
  ["warnings", "ready"],
  ["ready", "ready"],
]);

/** Where a link to `/upgrades` leads. */
export function pathFromUpgrades(parameters: SearchParams): string {
  const { tab, to, phase, verdict, ...place } = loadUpgradesUrl(parameters);
  if (tab === "finished") return finishedUpgradesPath(place);
  return rolloutsPath({ to, ...place, state: STATE_BY_PHASE_OR_VERDICT.get(tab === "readiness" ? verdict : phase) });
}
