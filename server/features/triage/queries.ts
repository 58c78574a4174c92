import { z } from "zod";
import type { ClusterSummary } from "@/lib/api/clusters";
import { findingFilter, type Finding } from "@/lib/api/findings";
import type { FleetView, TriageView } from "@/lib/api/views";
import { derived } from "@/lib/kube/memoize";
import { clustersMatcher } from "@/lib/lists/labels";
import { matches } from "@/lib/lists/paging";
import { madeFor, markSilenced } from "@/lib/silences/silences";
import { countStates } from "@/server/features/clusters/list";
import { providersGlance } from "@/server/features/providers/report";
import { defineQuery } from "@/server/features/query";
import { rollouts } from "@/server/features/rollouts/queries";
import { offerSilence, silencesWithoutFinding } from "@/server/features/silences/scope";
import { syncStatusView } from "@/server/fleet/sync-view";
import { searchView } from "./search";
import { triageView } from "./triage";

export { check } from "./check";

const ROLLOUTS_ON_TRIAGE = 5;

const sizesOf = derived((clusters: readonly ClusterSummary[]) => {
  const sizes = new Map<string, number>();
  for (const { managementCluster } of clusters) sizes.set(managementCluster, (sizes.get(managementCluster) ?? 0) + 1);
  return sizes;
});

const countFindings = derived((findings: readonly Finding[]) => {
  const faults = findings.filter(({ severity }) => severity !== "info");
  const silenced = faults.filter(({ silence }) => silence).length;
  return { findings: faults.length - silenced, silenced };
});

export const fleet = defineQuery({
  input: {},
  compute({ diagnosis, sources, silences, troubles, display }): FleetView {
    const sizes = sizesOf(diagnosis.clusters());
    const { stuck, unknown } = countStates(diagnosis.clusters());
    return {
      managementClusters: sources.flatMap((source) => {
        const reader = diagnosis.reader(source.name);
        if (!reader) return [];
        const providers = providersGlance(diagnosis, reader);
        const view = { ...source, ...syncStatusView(reader), providers, clusters: sizes.get(source.name) ?? 0 };
        // It shows as connecting until its clusters have been diagnosed, not just listed.
        return [diagnosis.hasDiagnosed(source.name) ? view : { ...view, syncStatus: "connecting" as const }];
      }),
      ...countFindings(markSilenced(diagnosis.findings(), silences)),
      stuck,
      unknown,
      troubles,
      labels: display.labels,
    };
  },
  scope: (fleet, { scope }) => ({
    ...fleet,
    managementClusters: fleet.managementClusters.map((view) =>
      scope.seesAllOf(view.name) ? view : { ...view, providers: undefined, capiVersion: undefined, notChecked: [] },
    ),
  }),
});

export const triage = defineQuery({
  input: {
    limit: z.number().int().min(1).max(1000),
    ...findingFilter.pick({ managementCluster: true, rule: true, severity: true, labelSelector: true }).shape,
  },
  scope: "prefiltered",
  compute(fleet, input): TriageView {
    const { managementCluster, labelSelector } = input;
    const isSelected = clustersMatcher(fleet.diagnosis, labelSelector);
    const firstRollouts = { offset: 0, limit: ROLLOUTS_ON_TRIAGE };
    const all = rollouts.compute(fleet, firstRollouts);
    const isNarrowed = Boolean(managementCluster ?? labelSelector);
    return {
      ...triageView(fleet.diagnosis, fleet.silences, input.limit, input, offerSilence(fleet)),
      silencesWithoutFinding: silencesWithoutFinding(
        fleet,
        (silence) => matches(silence, input, "managementCluster", "rule", "severity") && isSelected(madeFor(silence)),
      ),
      rollingOut: all.clusters,
      rollouts: isNarrowed ? rollouts.compute(fleet, { ...firstRollouts, managementCluster, labelSelector }) : all,
    };
  },
});

export const search = defineQuery({
  input: { text: z.string().max(200) },
  scope: "prefiltered",
  compute: ({ diagnosis }, { text }) =>
    searchView(diagnosis.clusters(), [...diagnosis.findings(), ...diagnosis.pending()], text),
});
