import { z } from "zod";
import type { ClusterSummary } from "@/lib/api/clusters";
import type { FleetView, TriageView } from "@/lib/api/views";
import { countStates } from "@/lib/views/clusters";
import { derived } from "@/lib/views/derived";
import { triageView } from "@/lib/views/findings";
import { syncStatusView } from "@/lib/views/management-cluster";
import { providersGlance } from "@/lib/views/providers-glance";
import { searchView } from "@/lib/views/search";
import { markSilenced } from "@/lib/views/silences";
import { defineQuery } from "./query";
import { rollouts } from "./rollouts";
import { offerSilence, silencesWithoutFinding } from "./silence-rows";

const ROLLOUTS_ON_TRIAGE = 5;

const sizesOf = derived((clusters: readonly ClusterSummary[]) => {
  const sizes = new Map<string, number>();
  for (const { managementCluster } of clusters) sizes.set(managementCluster, (sizes.get(managementCluster) ?? 0) + 1);
  return sizes;
});

export const fleet = defineQuery({
  input: {},
  compute({ diagnosis, sources, silences, troubles, display }): FleetView {
    const faults = markSilenced(diagnosis.findings(), silences).filter(({ severity }) => severity !== "info");
    const silenced = faults.filter(({ silence }) => silence).length;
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
      findings: faults.length - silenced,
      silenced,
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
  input: { limit: z.number().int().min(1).max(1000) },
  scope: "prefiltered",
  compute(fleet, { limit }): TriageView {
    const view = triageView(fleet.diagnosis, fleet.silences, limit);
    return {
      ...view,
      findings: view.findings.map(offerSilence(fleet)),
      advisories: view.advisories.map(offerSilence(fleet)),
      silenced: view.silenced.map(offerSilence(fleet)),
      silencesWithoutFinding: silencesWithoutFinding(fleet),
      rollouts: rollouts.compute(fleet, { offset: 0, limit: ROLLOUTS_ON_TRIAGE }),
    };
  },
});

export const search = defineQuery({
  input: { text: z.string().max(200) },
  scope: "prefiltered",
  compute: ({ diagnosis }, { text }) => searchView(diagnosis.clusters(), diagnosis.findings(), text),
});
